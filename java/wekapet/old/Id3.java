package wekapet.old;

import wekapet.ID3;

/** Stands for Weka's Id3 in a set-up, which holds only its options, if no package provides it. */
public final class Id3 extends ID3 {
  private static final long serialVersionUID = -2693678647096322561L;

  // Weka passes over a class that it cannot make, so no command line reaches this one.
  private Id3() {}
}
