package wekapet.fast.preparing;

import java.util.Arrays;
import weka.core.Capabilities;
import weka.core.Instances;
import weka.filters.supervised.attribute.Discretize;
import wekapet.fast.FastPaths;
import wekapet.fast.Fields;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;

/** Repeats the supervised Discretize's calculateCutPoints. Weka still names and fills the bins. */
final class FastDiscretize extends Discretize implements Preparer {
  private static final long serialVersionUID = 1;

  private final Discretize stock;
  private String path = "";

  FastDiscretize(Discretize stock) {
    this.stock = stock;
    Fields.copy(Discretize.class, stock, this);
  }

  @Override
  public Object toStock() {
    return Fields.copy(Discretize.class, this, stock);
  }

  @Override
  public String path() {
    return path;
  }

  /** A refusal names the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock.getCapabilities();
  }

  /** Weka adds the filter's class to the name of the relation. */
  @Override
  protected void setOutputFormat(Instances format) {
    super.setOutputFormat(format);
    if (format != null) {
      String name = outputFormatPeek().relationName();
      outputFormatPeek()
          .setRelationName(name.replace(getClass().getName(), Discretize.class.getName()));
    }
  }

  @Override
  protected void calculateCutPoints() throws Exception {
    try {
      m_CutPoints = cutPoints(getInputFormat());
      path = "Discretize";
    } catch (FastPaths.Unsuitable fallBack) {
      super.calculateCutPoints();
    }
  }

  private double[][] cutPoints(Instances data) {
    TrainingRows train = TrainingRows.forOneFit(data);
    if (m_UseKononenko || !cutsEveryNumericColumn(data) || !train.isPlain()) {
      throw new FastPaths.Unsuitable();
    }
    Columns columns = train.columns();
    RowSet rows = RowSet.labelled(columns, train.rows, null);
    if (rows.size < data.size()) {
      throw new FastPaths.Unsuitable();
    }
    int[][] orders = new int[columns.width][];
    for (int column : columns.numeric) {
      orders[column] = rising(columns.codes[column], columns.sizes[column]);
    }
    double[][] cuts = new MdlCuts(columns, rows.size, m_UseBetterEncoding).of(rows, orders);
    double[][] byAttribute = new double[data.numAttributes()][];
    for (int column : columns.numeric) {
      byAttribute[columns.attribute(column)] = cuts[column].length == 0 ? null : cuts[column];
    }
    return byAttribute;
  }

  /** False also where there is no such column, as there is then nothing to gain. */
  private boolean cutsEveryNumericColumn(Instances data) {
    boolean any = false;
    for (int attribute = 0; attribute < data.numAttributes(); attribute++) {
      if (data.attribute(attribute).isNumeric()) {
        if (!m_DiscretizeCols.isInRange(attribute)) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }

  private static int[] rising(int[] codes, int missingCode) {
    int[] next = new int[missingCode + 2];
    Arrays.stream(codes).forEach(code -> next[code + 1]++);
    for (int code = 0; code <= missingCode; code++) {
      next[code + 1] += next[code];
    }
    int[] order = new int[codes.length];
    for (int row = 0; row < codes.length; row++) {
      order[next[codes[row]]++] = row;
    }
    return order;
  }
}
