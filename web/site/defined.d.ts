// The names for which the build puts values.

/** worker.js, bundled. */
declare const WORKER_SOURCE: string;

/** The site's files, and a hash of their contents. */
declare const OFFLINE_COPY: { files: string[]; build: string };
