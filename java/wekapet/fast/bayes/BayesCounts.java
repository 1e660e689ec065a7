package wekapet.fast.bayes;

import java.util.Arrays;
import weka.core.Utils;

/**
 * NaiveBayes on binned rows, as flat tables. A class's counts are in its slot, and the classes with
 * no rows share one. Sums are taken in Weka's order, since one rounding can turn a tie.
 */
final class BayesCounts {
  private static final double TINY = 1e-75;
  private static final double HUGE = 1e75;

  final Bins bins;
  final int[] slotOf;
  final double[][] perCell;
  /** The weight of the rows that have a value, by slot and place. */
  final double[][] perPlace;

  final double[] perSlot;
  double total;

  /** Laplace's counts alone. */
  BayesCounts(Bins bins, int[] labels, int classes) {
    this.bins = bins;
    slotOf = new int[classes];
    Arrays.fill(slotOf, -1);
    int used = 0;
    for (int label : labels) {
      if (slotOf[label] < 0) {
        slotOf[label] = used++;
      }
    }
    for (int label = 0; label < classes; label++) {
      slotOf[label] = slotOf[label] < 0 ? used : slotOf[label];
    }
    perSlot = new double[Math.min(used + 1, classes)];
    Arrays.fill(perSlot, 1);
    total = classes;
    perCell = new double[perSlot.length][];
    perPlace = new double[perSlot.length][];
    perCell[0] = new double[bins.firstCell[bins.places]];
    perPlace[0] = new double[bins.places];
    Arrays.fill(perCell[0], 1);
    for (int place = 0; place < bins.places; place++) {
      perPlace[0][place] = bins.size(place);
    }
    copySlots(this, 0);
  }

  BayesCounts(BayesCounts other) {
    bins = other.bins;
    slotOf = other.slotOf;
    perSlot = other.perSlot.clone();
    total = other.total;
    perCell = new double[perSlot.length][];
    perPlace = new double[perSlot.length][];
    copySlots(other, 1);
  }

  private void copySlots(BayesCounts source, int stride) {
    for (int slot = 0; slot < perSlot.length; slot++) {
      perCell[slot] = source.perCell[slot * stride].clone();
      perPlace[slot] = source.perPlace[slot * stride].clone();
    }
  }

  void resetTo(BayesCounts other) {
    for (int slot = 0; slot < perSlot.length; slot++) {
      System.arraycopy(other.perCell[slot], 0, perCell[slot], 0, perCell[slot].length);
      System.arraycopy(other.perPlace[slot], 0, perPlace[slot], 0, bins.places);
      perSlot[slot] = other.perSlot[slot];
    }
    total = other.total;
  }

  /** Leaves {@link #perPlace} to {@link #addToPlaces} or {@link #derivePlaces}. */
  void add(int[] cells, int start, int label, double weight) {
    double[] counts = perCell[slotOf[label]];
    for (int at = start, end = start + bins.places; at < end; at++) {
      counts[cells[at]] += weight;
    }
    perSlot[slotOf[label]] += weight;
    total += weight;
  }

  void addToPlaces(int[] cells, int start, int label, double weight) {
    double[] sums = perPlace[slotOf[label]];
    for (int place = 0; place < sums.length; place++) {
      if (cells[start + place] != bins.missingCell(place)) {
        sums[place] += weight;
      }
    }
  }

  /** Exact for whole weights only. */
  void derivePlaces() {
    for (int slot = 0; slot < perSlot.length; slot++) {
      double[] counts = perCell[slot];
      double[] sums = perPlace[slot];
      for (int place = 0; place < sums.length; place++) {
        sums[place] = perSlot[slot] - counts[bins.missingCell(place)] + bins.size(place);
      }
    }
  }

  double[] distribution(int[] cells, int start) {
    double[] scores = new double[perSlot.length];
    for (int slot = 0; slot < scores.length; slot++) {
      scores[slot] = perSlot[slot] / total;
    }
    for (int place : bins.placeOf) {
      if (place == Bins.NO_PLACE || cells[start + place] == bins.missingCell(place)) {
        continue;
      }
      double largest = 0;
      for (int slot = 0; slot < scores.length; slot++) {
        scores[slot] *= perCell[slot][cells[start + place]] / perPlace[slot][place];
        largest = scores[slot] > largest ? scores[slot] : largest;
      }
      for (int slot = 0; slot < scores.length && largest > 0 && largest < TINY; slot++) {
        scores[slot] *= HUGE;
      }
    }
    double[] distribution = new double[slotOf.length];
    for (int label = 0; label < distribution.length; label++) {
      distribution[label] = scores[slotOf[label]];
    }
    Utils.normalize(distribution);
    return distribution;
  }
}
