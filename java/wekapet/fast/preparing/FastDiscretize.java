package wekapet.fast.preparing;

import weka.core.Capabilities;
import weka.core.Instances;
import weka.filters.supervised.attribute.Discretize;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RadixSorter;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;
import wekapet.reflect.Reflection;

/** Repeats the supervised Discretize's calculateCutPoints. Weka still names and fills the bins. */
final class FastDiscretize extends Discretize implements Preparer {
  private static final long serialVersionUID = 1;

  private final Discretize stock;
  private String path = "";

  FastDiscretize(Discretize stock) {
    this.stock = stock;
    Reflection.copy(Discretize.class, stock, this);
  }

  @Override
  public Object toStock() {
    return Reflection.copy(Discretize.class, this, stock);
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
    } catch (Unsuitable fallBack) {
      super.calculateCutPoints();
    }
  }

  private double[][] cutPoints(Instances data) {
    TrainingRows train = TrainingRows.forOneFit(data);
    if (m_UseKononenko || !cutsEveryNumericColumn(data) || !train.isPlain()) {
      throw new Unsuitable();
    }
    Columns columns = train.columns();
    RowSet rows = RowSet.labelled(columns, train.rows, null);
    if (rows.size < data.size()) {
      throw new Unsuitable();
    }
    RadixSorter sorter = new RadixSorter();
    int[][] orders = new int[columns.width][];
    for (int column : columns.numeric) {
      orders[column] = sorter.argsort(columns.codes[column]);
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
}
