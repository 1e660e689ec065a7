package wekapet.fast.bayes;

import weka.core.Utils;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Shuffler;

/** The five-fold error of NBTreeNoSplit.crossValidate, on some rows of a node. */
final class BayesErrors {
  static final int FOLDS = 5;

  private static final double LARGEST_PRODUCT = 1e280;
  private static final double NEAR_TIE = 1e-11;

  final BayesCounts all;

  private final RowSet rows;
  private final Bins bins;
  private final boolean whole;
  private final int[] labels;
  private final int[] cells;
  private final int[] starts;
  private final int[] order;

  /** With a shuffler, the rows are shuffled and stratified first, as they are in a branch. */
  BayesErrors(RowSet rows, Bins bins, Shuffler shuffler) {
    this.rows = rows;
    this.bins = bins;
    whole = rows.hasWholeWeights();
    boolean allNominal = bins.places == rows.columns.nominal.length;
    cells = allNominal ? rows.columns.cells : bins.cellsOf(rows);
    labels = new int[rows.size];
    starts = new int[rows.size];
    int[] given = new int[rows.size];
    for (int i = 0; i < rows.size; i++) {
      labels[i] = rows.columns.labels[rows.rows[i]];
      starts[i] = (allNominal ? rows.rows[i] : i) * bins.places;
      given[i] = i;
    }
    order = shuffler == null ? given : Shuffler.stratify(shuffler.shuffle(given), labels, FOLDS);
    all = new BayesCounts(bins, labels, rows.columns.classes);
    add(all, 0, rows.size, 1);
  }

  private void add(BayesCounts counts, int first, int end, int sign) {
    for (int at = first; at < end; at++) {
      int i = order[at];
      counts.add(cells, starts[i], labels[i], sign * rows.weights[i]);
      if (!whole) {
        counts.addToPlaces(cells, starts[i], labels[i], sign * rows.weights[i]);
      }
    }
    if (whole) {
      counts.derivePlaces();
    }
  }

  /** Stops early, with a sum that is too small but still enough, once it has {@code enough}. */
  double crossValidate(double soFar, double enough) {
    BayesCounts rest = new BayesCounts(all);
    double[] scales = new double[rest.perSlot.length];
    double[] scores = new double[scales.length];
    double errors = 0;
    for (int fold = 0, first = 0; fold < FOLDS && soFar + errors < enough; fold++) {
      int end = first + order.length / FOLDS + (fold < order.length % FOLDS ? 1 : 0);
      if (fold > 0) {
        rest.resetTo(all);
      }
      add(rest, first, end, -1);
      boolean quick = findScales(rest, scales);
      for (int at = first; at < end; at++) {
        int i = order[at];
        double lead = quick ? lead(rest, scales, scores, i) : 1;
        boolean isWrong =
            Math.abs(lead - 1) > NEAR_TIE
                ? lead < 1
                : Utils.maxIndex(rest.distribution(cells, starts[i])) != labels[i];
        if (isWrong) {
          errors += rows.weights[i];
        }
      }
      first = end;
    }
    return errors;
  }

  /**
   * Gathers each class's prior and denominators in one factor, so that a row needs only its counts
   * multiplied. A missing value gets the count that cancels. False if a product could overflow.
   */
  private boolean findScales(BayesCounts counts, double[] scales) {
    for (int slot = 0; slot < scales.length; slot++) {
      double product = 1;
      for (int place = 0; place < bins.places; place++) {
        product *= counts.perPlace[slot][place];
        counts.perCell[slot][bins.missingCell(place)] = counts.perPlace[slot][place];
      }
      if (product > LARGEST_PRODUCT) {
        return false;
      }
      scales[slot] = counts.perSlot[slot] / product;
    }
    return true;
  }

  /** The probability of a row's class over that of its best rival, to within rounding. */
  private double lead(BayesCounts counts, double[] scales, double[] scores, int i) {
    int[] codes = cells;
    int end = starts[i] + bins.places;
    for (int slot = 0; slot < scores.length; slot += 2) {
      int next = Math.min(slot + 1, scores.length - 1);
      double[] one = counts.perCell[slot];
      double[] other = counts.perCell[next];
      double oneScore = scales[slot];
      double otherScore = scales[next];
      int at = starts[i];
      for (; at < end - 1; at += 2) {
        oneScore *= one[codes[at]] * one[codes[at + 1]];
        otherScore *= other[codes[at]] * other[codes[at + 1]];
      }
      scores[slot] = at < end ? oneScore * one[codes[at]] : oneScore;
      scores[next] = at < end ? otherScore * other[codes[at]] : otherScore;
    }
    double own = scores[counts.slotOf[labels[i]]];
    scores[counts.slotOf[labels[i]]] = 0;
    double rival = 0;
    for (double score : scores) {
      rival = score > rival ? score : rival;
    }
    return own / rival;
  }
}
