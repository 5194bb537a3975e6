export type ErrorCode =
  | "invalid_argument" | "invalid_id" | "in_use" | "file" | "format" | "limit" | "out_of_memory" | "internal";

/** The one error of the package. Its message gives place, cause and cure. The scene is as it was before the call. */
export class RushlightError extends Error {
  override readonly name = "RushlightError";

  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }
}
