/** The listeners stay, because npm passes on a Ctrl-C that the terminal has already delivered. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, resolve);
  });
}
