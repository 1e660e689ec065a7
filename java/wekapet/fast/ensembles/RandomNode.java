package wekapet.fast.ensembles;

/** The rows at one node of a RandomTree, and the search of RandomTree.distribution among them. */
abstract class RandomNode {
  static final int NO_CODE = -1;

  /** The weight of each class, as the parent's split found it. */
  final double[] classes;
  /** After {@link #divide}, each branch's share of the weight whose value is known. */
  double[] shares;

  /** The codes on either side of the threshold: of the last column searched, and of the best. */
  int lastLow;

  int lastHigh;
  int bestLow;
  int bestHigh;

  RandomNode(double[] classes) {
    this.classes = classes;
  }

  /** These rows, ready to be searched in the quickest way that they allow. */
  abstract RandomNode prepared(CountedNode.Workspace counting);

  /** A column's information gain. Any gain that is below {@code toBeat} may be given as zero. */
  abstract double gain(int column, double toBeat);

  /** Notes that the last column searched is the best so far. */
  void keepLastSplit() {
    bestLow = lastLow;
    bestHigh = lastHigh;
  }

  /** The branches of the kept split, which is on this column. An empty one is null. */
  abstract RandomNode[] divide(int column);

  double threshold(double[] values) {
    if (bestLow == NO_CODE) {
      return Double.NaN;
    }
    double middle = (values[bestHigh] + values[bestLow]) / 2.0;
    return middle <= values[bestLow] ? values[bestHigh] : middle;
  }
}
