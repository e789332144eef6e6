const CODE = "unsupported_order";

/** A call that is well formed, but that no action of the gate can stand for. */
export const cannotJudge = (reason: string): Error => Object.assign(new Error(reason), { code: CODE });

export const isCannotJudge = (error: unknown): error is Error & { code: typeof CODE } =>
  error instanceof Error && "code" in error && error.code === CODE;
