export const MAX_REQUEST_MB = 16;
export const MAX_REQUEST_BYTES = MAX_REQUEST_MB * 1024 * 1024;
export const REQUEST_TOO_LARGE = `The console takes at most ${MAX_REQUEST_MB} MB for one run. The command line takes larger files.`;
