package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import weka.attributeSelection.AttributeTransformer;
import weka.classifiers.meta.AttributeSelectedClassifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializedObject;
import weka.filters.Filter;
import weka.filters.MultiFilter;
import weka.filters.supervised.attribute.AttributeSelection;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.PotentialClassIgnorer;
import wekapet.reflect.Reflection;
import wekapet.tables.Tables;

/**
 * Reads a filter that makes each column from one other, as wekapet/shapes/recoded.py holds it.
 * What becomes of labels, bins and missing values is found by giving the filter a few rows.
 */
public final class FilterReader {
  private static final String READABLE =
      "weka\\.filters\\.((un)?supervised\\.attribute\\.)?(AllFilter|AttributeSelection|Center"
          + "|(PKI)?Discretize|NominalToBinary|Normalize|Remove(ByName|Type|Useless)?|Reorder"
          + "|ReplaceMissingValues|Standardize)";

  private final Filter filter;
  private final Instances header;
  private final String kind;

  private FilterReader(Filter filter, Instances header) throws Exception {
    this.filter = (Filter) new SerializedObject(filter).getObject();
    this.header = header;
    kind = this.filter.getClass().getSimpleName();
  }

  /** As {@link #read}, for a filter that was fitted alone on a table with these columns. */
  public static Object[] alone(Filter filter, Instances header) throws Exception {
    return read(filter, header, new Object[0]);
  }

  /** Gives "recoded", the output's description, how each column is made, and what comes next. */
  static Object[] read(Filter filter, Instances header, Object[] next) throws Exception {
    if (filter.getClass() != MultiFilter.class) {
      try {
        return new FilterReader(filter, header).before(next);
      } catch (RuntimeException ofAnOlderWeka) {
        return Reading.none("its filter fails on trial rows, with " + ofAnOlderWeka);
      }
    }
    Filter[] filters = ((MultiFilter) filter).getFilters();
    for (int at = filters.length - 1; at >= 0; at--) {
      next = read(filters[at], at == 0 ? header : filters[at - 1].getOutputFormat(), next);
    }
    return next;
  }

  static Object[] selection(AttributeSelectedClassifier model, Instances header, Object[] next)
      throws Exception {
    if (model.getEvaluator() instanceof AttributeTransformer) {
      return Reading.none("its evaluator makes each column from several");
    }
    Instances output = field(model, "m_ReducedHeader");
    List<Object> columns = new ArrayList<>();
    for (int at = 0; at < output.numAttributes(); at++) {
      int source = Reading.column(header.attribute(output.attribute(at).name()).index(), header);
      if (at != output.classIndex()) {
        columns.add(column(source, Double.NaN, new double[0], new double[0], new double[0]));
      }
    }
    return new Object[] {"recoded", Tables.describe(output), columns.toArray(), next};
  }

  private Object[] before(Object[] next) throws Exception {
    Instances output = filter.getOutputFormat();
    if (!isReadable(output)) {
      return Reading.none("its filter " + kind + " is not read as a recoding of single columns");
    }
    int[] sources = sources(output.numAttributes());
    int most = 0;
    for (int at = 0; at < header.numAttributes(); at++) {
      boolean isNominal = header.attribute(at).isNominal() && at != header.classIndex();
      most = Math.max(most, isNominal ? header.attribute(at).numValues() : 0);
    }
    List<Instance> ofLabels = new ArrayList<>();
    for (int label = 0; label < most; label++) {
      int own = label;
      ofLabels.add(filtered(at -> own < header.attribute(at).numValues() ? own : Double.NaN));
    }
    Instance ofMissing = filtered(at -> Double.NaN);
    List<Object> columns = new ArrayList<>();
    for (int at = 0, nth = 0; at < sources.length; at++) {
      nth = at > 0 && sources[at] == sources[at - 1] ? nth + 1 : 0;
      if (at == output.classIndex()) {
        continue;
      }
      Attribute source = header.attribute(sources[at]);
      double[] cuts = {};
      double[] table = {};
      int made = at;
      if (source.isNominal()) {
        table = ofLabels.stream().limit(source.numValues()).mapToDouble(row -> row.value(made)).toArray();
      } else if (kind.endsWith("Discretize") && output.attribute(at).isNominal()) {
        double[] all = Reading.<double[][]>field(filter, "m_CutPoints")[source.index()];
        boolean isBinary = field(filter, "m_MakeBinary");
        cuts = all == null ? cuts : isBinary ? new double[] {all[nth]} : all;
        table = new double[cuts.length + 1];
        Arrays.setAll(table, bin -> bin);
      }
      double[] scaling = source.isNumeric() ? scaling(source.index()) : new double[0];
      int position = header.classIndex() < 0 ? source.index() : Reading.column(source.index(), header);
      columns.add(column(position, ofMissing.value(at), scaling, cuts, table));
    }
    return new Object[] {"recoded", Tables.describe(output), columns.toArray(), next};
  }

  private static Object[] column(
      int source, double missing, double[] scaling, double[] cuts, double[] table) {
    return new Object[] {source, new double[] {missing}, scaling, cuts, table};
  }

  private boolean isReadable(Instances output) {
    if (!filter.getClass().getName().matches(READABLE)
        || output.checkForAttributeType(Attribute.STRING)
        || header.checkForAttributeType(Attribute.RELATIONAL)) {
      return false;
    } else if (filter instanceof AttributeSelection) {
      return !(((AttributeSelection) filter).getEvaluator() instanceof AttributeTransformer);
    } else if (filter instanceof Normalize && ((Normalize) filter).getScale() <= 0) {
      return false;
    }
    boolean hasNumericTarget = header.classIndex() >= 0 && header.classAttribute().isNumeric();
    return !(hasNumericTarget
        && filter instanceof PotentialClassIgnorer
        && ((PotentialClassIgnorer) filter).getIgnoreClass());
  }

  /**
   * Finds each output's source. Names would be ambiguous, but a missing value stays missing: in
   * row b the columns whose position has bit b are missing, so an output's gaps spell its source.
   */
  private int[] sources(int outputs) throws Exception {
    int[] sources = new int[outputs];
    if (kind.equals("ReplaceMissingValues")) {
      Arrays.setAll(sources, at -> at);
      return sources;
    }
    for (int bit = 1; bit < header.numAttributes(); bit *= 2) {
      int own = bit;
      Instance row = filtered(at -> (at & own) == 0 ? 0 : Double.NaN);
      Arrays.setAll(sources, at -> sources[at] + (row.isMissing(at) ? own : 0));
    }
    return sources;
  }

  /** The filter makes (x - a) / b * c + d of a number. This gives a, b, c and d, or nothing. */
  private double[] scaling(int at) {
    if (filter instanceof Normalize) {
      Normalize range = (Normalize) filter;
      double least = range.getMinArray()[at];
      double width = range.getMaxArray()[at] - least;
      return width > 0
          ? new double[] {least, width, range.getScale(), range.getTranslation()}
          : new double[] {0, 1, 0, 0};
    } else if (!kind.equals("Standardize") && !kind.equals("Center")) {
      return new double[0];
    }
    double[] spreads = Reflection.get(filter, "m_StdDevs");
    double spread = spreads != null && spreads[at] > 0 ? spreads[at] : 1;
    return new double[] {Reflection.<double[]>get(filter, "m_Means")[at], spread, 1, 0};
  }

  private Instance filtered(IntToDoubleFunction cellAt) throws Exception {
    double[] cells = new double[header.numAttributes()];
    Arrays.setAll(cells, at -> header.attribute(at).isString() ? Double.NaN : cellAt.applyAsDouble(at));
    Instance row = new DenseInstance(1, cells);
    row.setDataset(header);
    filter.input(row);
    filter.batchFinished();
    return filter.output();
  }
}
