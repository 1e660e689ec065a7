package wekapet.fast.neighbours;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.lazy.IBk;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.NormalizableDistance;
import weka.core.neighboursearch.LinearNNSearch;
import wekapet.LaplaceIBk;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * Repeats LinearNNSearch with EuclideanDistance for IBk. A pass over packed columns rules out the
 * rows that are too far to matter. The rest get Weka's own distance, and its heap keeps its ties.
 */
public final class PackedSearch extends LinearNNSearch {
  private static final long serialVersionUID = 1;
  private static final String[] USUAL_OPTIONS = new LinearNNSearch().getOptions();

  private transient PackedRows packed;

  // Weka completes a short class name from every class that it can construct.
  private PackedSearch() {}

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    IBk neighbours = (IBk) stock;
    if (neighbours.getCrossValidate()
        || neighbours.getWindowSize() > 0
        || neighbours.getKNN() < 1
        || neighbours.getNearestNeighbourSearchAlgorithm().getClass() != LinearNNSearch.class
        || !Arrays.equals(
            neighbours.getNearestNeighbourSearchAlgorithm().getOptions(), USUAL_OPTIONS)) {
      return null;
    }
    PackedSearch search = new PackedSearch();
    Columns columns = train.columns();
    search.packed = new PackedRows(train.table, RowSet.labelled(columns, train.rows, null));
    // A wrapper may fit the stock classifier again, so that keeps its own search.
    IBk fitted = stock instanceof LaplaceIBk ? new LaplaceIBk() : new IBk();
    Reflection.copy(IBk.class, neighbours, fitted).setNearestNeighbourSearchAlgorithm(search);
    fitted.buildClassifier(train.instances());
    return fitted;
  }

  /** Ranges play no part in a distance between nominal rows. */
  @Override
  public void addInstanceInfo(Instance row) {
    if (!packed.isExact) {
      super.addInstanceInfo(row);
    }
  }

  @Override
  public Instances kNearestNeighbours(Instance target, int k) throws Exception {
    NormalizableDistance metric = (NormalizableDistance) m_DistanceFunction;
    float[] rough = packed.distances(target, packed.isExact ? null : metric.getRanges());
    MyHeap heap = new MyHeap(k);
    double farthest = Double.POSITIVE_INFINITY;
    float tooFar = Float.POSITIVE_INFINITY;
    for (int row = 0; row < rough.length; row = nextWithin(rough, row + 1, tooFar)) {
      double distance =
          packed.isExact
              ? rough[row]
              : metric.distance(target, m_Instances.instance(row), farthest, null);
      if (row < k) {
        heap.put(row, distance);
      } else if (distance < farthest) {
        heap.putBySubstitute(row, distance);
      } else if (distance == farthest) {
        heap.putKthNearest(row, distance);
      }
      if (row >= k - 1) {
        farthest = heap.peek().distance;
        tooFar = packed.withRounding(farthest);
      }
    }
    MyHeapElement[] nearest = new MyHeapElement[heap.totalSize()];
    for (int i = nearest.length - 1; i >= 0; i--) {
      nearest[i] = heap.noOfKthNearest() > 0 ? heap.getKthNearest() : heap.get();
    }
    Instances neighbours = new Instances(m_Instances, nearest.length);
    m_Distances = new double[nearest.length];
    for (int i = 0; i < nearest.length; i++) {
      neighbours.add(m_Instances.instance(nearest[i].index));
      m_Distances[i] = nearest[i].distance;
    }
    m_DistanceFunction.postProcessDistances(m_Distances);
    return neighbours;
  }

  private static int nextWithin(float[] rough, int from, float tooFar) {
    for (int row = from; row < rough.length; row++) {
      if (!(rough[row] > tooFar)) {
        return row;
      }
    }
    return rough.length;
  }

  private Object writeReplace() {
    LinearNNSearch stock = new LinearNNSearch();
    Reflection.copy(LinearNNSearch.class, this, stock);
    return stock;
  }
}
