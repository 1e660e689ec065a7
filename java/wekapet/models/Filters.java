package wekapet.models;

import java.util.stream.IntStream;
import weka.core.Instances;
import weka.core.SerializedObject;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Discretize;
import wekapet.schemes.Schemes;
import wekapet.serial.Storage;
import wekapet.tables.Tables;

/** Fits Weka's filters and applies them to later batches. */
public final class Filters {
  private Filters() {}

  /** The fitted filter and its output for the training rows. */
  public static Object[] fit(String command, Instances table, int[] rows) throws Exception {
    Filter filter = (Filter) Schemes.make(command);
    Instances train = Tables.subset(table, rows);
    filter.setInputFormat(train);
    return new Object[] {filter, Filter.useFilter(train, filter)};
  }

  /** Works on a copy: a filter queues rows and may draw random numbers as it goes. */
  public static Instances apply(Filter filter, Instances table, int[] rows) throws Exception {
    Filter copy = (Filter) new SerializedObject(filter).getObject();
    return Filter.useFilter(Tables.subset(table, rows), copy);
  }

  /** For each column but the class, where a fitted Discretize ends its bins. */
  public static Object[] cutPoints(Filter filter) {
    Instances format = filter.getOutputFormat();
    return IntStream.range(0, format.numAttributes())
        .filter(column -> column != format.classIndex())
        .mapToObj(column -> ((Discretize) filter).getCutPoints(column))
        .map(cuts -> cuts == null ? new double[0] : cuts)
        .toArray();
  }

  public static byte[] save(Filter filter) throws Exception {
    return Storage.write(filter);
  }

  public static Filter load(byte[] bytes, Object[] alsoAllowed) throws Exception {
    return (Filter) Storage.read(bytes, 1, alsoAllowed)[0];
  }
}
