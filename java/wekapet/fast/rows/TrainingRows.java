package wekapet.fast.rows;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.tables.Tables;

/** Some rows of a table, in order and perhaps repeated. Some may have no class. */
public final class TrainingRows {
  private static final double LARGEST_VALUE = 1e100;
  private static final long MOST_CELLS = Integer.MAX_VALUE / 2;
  private static final long CELLS_ALWAYS_AFFORDABLE = 1 << 24;
  private static final int MOST_CELLS_PER_VALUE = 8;
  private static final long BYTES_PER_NUMBER = 24;
  private static final long BYTES_PER_LABEL = 8;
  private static final int MOST_TABLES_KNOWN = 64;

  // Instances hashes its rows, so a WeakHashMap would not serve.
  private static final List<TableFacts> KNOWN = new ArrayList<>();

  public final Instances table;
  public final int[] rows;
  private TableFacts facts;
  private boolean isForOneFit;

  public TrainingRows(Instances table, int[] rows) {
    this.table = table;
    this.rows = rows;
  }

  /** All the rows of a table that is not worth remembering, or that may change after the fit. */
  public static TrainingRows forOneFit(Instances table) {
    TrainingRows train = new TrainingRows(table, IntStream.range(0, table.size()).toArray());
    train.isForOneFit = true;
    return train;
  }

  /** Other rows of the same table. */
  public TrainingRows others(int[] otherRows) {
    TrainingRows others = new TrainingRows(table, otherRows);
    others.facts = facts();
    return others;
  }

  /** A wrapper's member gets the wrapper's own object, as it does in Weka. */
  public Instances instances() {
    return isForOneFit ? table : Tables.subset(table, rows);
  }

  /**
   * What every fast path needs: two classes or more, a row that has one, unweighted nominal and
   * numeric columns, and no number near overflow.
   */
  public boolean isPlain() {
    if (!table.classAttribute().isNominal() || table.numClasses() < 2 || !facts().plain) {
      return false;
    }
    for (int row : rows) {
      if (!table.instance(row).classIsMissing()) {
        return true;
      }
    }
    return false;
  }

  /**
   * False if coded columns would crowd the heap, or if the table is large and sparse, so that they
   * would take many times its own memory.
   */
  public boolean fitsDensely() {
    long cells = (long) table.numInstances() * table.numAttributes();
    return cells <= MOST_CELLS
        && facts().codedBytes <= Runtime.getRuntime().maxMemory() / 2
        && cells <= Math.max(CELLS_ALWAYS_AFFORDABLE, MOST_CELLS_PER_VALUE * facts.storedValues);
  }

  /** The whole table's columns, which its folds and bags share. */
  public Columns columns() {
    if (!fitsDensely()) {
      throw new Unsuitable();
    }
    synchronized (facts()) {
      Columns columns = facts.columns.get();
      if (columns == null) {
        columns = new Columns(table);
        facts.columns = new SoftReference<>(columns);
      }
      return columns;
    }
  }

  private TableFacts facts() {
    if (facts == null) {
      facts = isForOneFit ? new TableFacts(table) : factsOf(table);
    }
    return facts;
  }

  private static synchronized TableFacts factsOf(Instances table) {
    for (int i = KNOWN.size() - 1; i >= 0; i--) {
      Instances known = KNOWN.get(i).get();
      if (known == table) {
        return KNOWN.get(i);
      }
      if (known == null) {
        KNOWN.remove(i);
      }
    }
    if (KNOWN.size() == MOST_TABLES_KNOWN) {
      KNOWN.remove(0);
    }
    KNOWN.add(new TableFacts(table));
    return KNOWN.get(KNOWN.size() - 1);
  }

  private static final class TableFacts extends WeakReference<Instances> {
    boolean plain;
    long storedValues;
    long codedBytes;
    SoftReference<Columns> columns = new SoftReference<>(null);

    TableFacts(Instances table) {
      super(table);
      plain = table.numAttributes() > 1;
      for (int column = 0; column < table.numAttributes(); column++) {
        Attribute attribute = table.attribute(column);
        plain &= attribute.weight() == 1 && (attribute.isNumeric() || attribute.isNominal());
        codedBytes += table.size() * (attribute.isNumeric() ? BYTES_PER_NUMBER : BYTES_PER_LABEL);
      }
      for (Instance row : table) {
        plain &= row.weight() >= 0 && row.weight() < LARGEST_VALUE;
        storedValues += row.numValues();
        for (int at = 0, end = row.numValues(); at < end; at++) {
          plain &= !(Math.abs(row.valueSparse(at)) > LARGEST_VALUE);
        }
      }
    }
  }
}
