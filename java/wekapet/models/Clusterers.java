package wekapet.models;

import weka.clusterers.Clusterer;
import weka.clusterers.FilteredClusterer;
import weka.core.Instances;
import weka.core.SerializedObject;
import wekapet.schemes.Schemes;
import wekapet.serial.Storage;
import wekapet.tables.Tables;

/** A fitted clusterer and the header of its training data. */
public final class Clusterers extends Fitted {
  private static final int NOISE = -1;

  private final Clusterer clusterer;

  private Clusterers(Clusterer clusterer, Instances header) {
    super(header);
    this.clusterer = clusterer;
  }

  @Override
  public Object scheme() {
    return clusterer;
  }

  public static Clusterers fit(String command, Instances table, int[] rows) throws Exception {
    Clusterer clusterer = (Clusterer) Schemes.make(command);
    clusterer.buildClusterer(Tables.subset(table, rows));
    return new Clusterers(clusterer, table.stringFreeStructure());
  }

  public static int count(Clusterers fitted) throws Exception {
    return fitted.copy().numberOfClusters();
  }

  public static int[] assign(Clusterers fitted, Instances table, int[] rows) throws Exception {
    Clusterer copy = fitted.copy();
    Instances asked = Tables.subset(table, rows);
    int[] clusters = new int[rows.length];
    AutoCloseable before = Memory.of(copy).snapshot();
    for (int i = 0; i < rows.length; i++) {
      try {
        clusters[i] = copy.clusterInstance(asked.instance(i));
      } catch (Exception failure) {
        // A plain exception is how a package's clusterer says that a row is in no cluster.
        boolean isCore = copy.getClass().getClassLoader() == Clusterer.class.getClassLoader();
        if (failure.getClass() != Exception.class || (isCore && failure.getMessage() != null)) {
          throw failure;
        }
        clusters[i] = NOISE;
      }
      before.close();
    }
    return clusters;
  }

  public static boolean isKnownToCount(Clusterers fitted) {
    Object last = fitted.clusterer;
    while (last instanceof FilteredClusterer) {
      last = ((FilteredClusterer) last).getClusterer();
    }
    return last.getClass().getSimpleName().matches("DBSCAN|DBScan|CLOPE");
  }

  /** The rows' memberships of each cluster, end to end. */
  public static double[] memberships(Clusterers fitted, Instances table, int[] rows)
      throws Exception {
    Clusterer copy = fitted.copy();
    Instances asked = Tables.subset(table, rows);
    int width = copy.numberOfClusters();
    double[] flat = new double[Math.multiplyExact(rows.length, width)];
    AutoCloseable before = Memory.of(copy).snapshot();
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(copy.distributionForInstance(asked.instance(i)), 0, flat, i * width, width);
      before.close();
    }
    return flat;
  }

  public static String text(Clusterers fitted) throws Exception {
    return fitted.copy().toString();
  }

  public static Clusterers load(byte[] bytes, Object[] alsoAllowed) throws Exception {
    Object[] parts = Storage.read(bytes, 2, alsoAllowed);
    return new Clusterers((Clusterer) parts[0], (Instances) parts[1]);
  }

  /** A clusterer changes as it answers: filters queue rows, and Cobweb tries each in its tree. */
  private Clusterer copy() throws Exception {
    return (Clusterer) new SerializedObject(clusterer).getObject();
  }
}
