package wekapet.fast;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.lazy.IBk;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.neighboursearch.LinearNNSearch;

/** The linear search on nominal rows packed as one bit per value. Weka's heap keeps its ties. */
final class PackedSearch extends LinearNNSearch {
  private static final long serialVersionUID = 1;
  private static final int MOST_BITS_PER_COLUMN = 64;

  private int[] firstBit;
  private int words;
  private long[] packed;

  static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!(stock instanceof IBk)) {
      return null;
    }
    Instances rows = train.instances();
    boolean usual = rows.classIndex() == rows.numAttributes() - 1;
    Classifier twin = usual && rows.stream().noneMatch(Instance::classIsMissing) ? twinOf((IBk) stock, rows) : null;
    if (twin != null) {
      twin.buildClassifier(rows);
    }
    return twin;
  }

  static IBk twinOf(IBk stock, Instances train) throws Exception {
    long bits = 0;
    for (int column = 0; column < train.numAttributes(); column++) {
      if (train.attribute(column).type() != Attribute.NOMINAL) {
        return null;
      }
      bits += train.attribute(column).numValues();
    }
    if (bits > (long) MOST_BITS_PER_COLUMN * train.numAttributes()
        || stock.getCrossValidate()
        || stock.getWindowSize() > 0
        || stock.getNearestNeighbourSearchAlgorithm().getClass() != LinearNNSearch.class
        || !Arrays.equals(
            stock.getNearestNeighbourSearchAlgorithm().getOptions(),
            new LinearNNSearch().getOptions())) {
      return null;
    }
    IBk twin = (IBk) AbstractClassifier.makeCopy(stock);
    twin.setNearestNeighbourSearchAlgorithm(new PackedSearch());
    return twin;
  }

  @Override
  public void setInstances(Instances train) throws Exception {
    super.setInstances(train);
    firstBit = new int[train.numAttributes()];
    for (int column = 1; column < firstBit.length; column++) {
      firstBit[column] = firstBit[column - 1] + train.attribute(column - 1).numValues();
    }
    words = firstBit[firstBit.length - 1] / Long.SIZE + 1;
    packed = new long[Math.multiplyExact(train.numInstances(), words)];
    for (int row = 0; row < train.numInstances(); row++) {
      pack(train.instance(row), packed, row * words);
    }
  }

  /** Ranges play no part in a distance between nominal rows. */
  @Override
  public void addInstanceInfo(Instance row) {}

  @Override
  public Instances kNearestNeighbours(Instance target, int k) throws Exception {
    long[] query = new long[words];
    pack(target, query, 0);
    MyHeap heap = new MyHeap(k);
    int farthest = Integer.MAX_VALUE;
    for (int row = 0, size = m_Instances.numInstances(); row < size; row++) {
      // A missing value sets no bit, so it differs from everything, as it does in Weka.
      int differences = firstBit.length - 1;
      for (int word = 0; word < words; word++) {
        differences -= Long.bitCount(query[word] & packed[row * words + word]);
      }
      if (differences > farthest) {
        continue;
      }
      if (row < k) {
        heap.put(row, differences);
      } else if (differences < farthest) {
        heap.putBySubstitute(row, differences);
      } else {
        heap.putKthNearest(row, differences);
      }
      if (row >= k - 1) {
        farthest = (int) heap.peek().distance;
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

  private void pack(Instance row, long[] into, int offset) {
    for (int column = 0; column < firstBit.length - 1; column++) {
      if (!row.isMissing(column)) {
        int bit = firstBit[column] + (int) row.value(column);
        into[offset + bit / Long.SIZE] |= 1L << bit;
      }
    }
  }
}
