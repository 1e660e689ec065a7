package wekapet.fast.rows;

/** Thrown by a fast path that finds, part way through, that its conditions do not hold. */
public final class Unsuitable extends RuntimeException {
  private static final long serialVersionUID = 1;
}
