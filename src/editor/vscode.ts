/** The bundler copies the whole API for each file that imports it, which was most of the time to activate. */
export * as vscode from 'vscode';
