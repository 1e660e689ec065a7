package wekapet.versions;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.Utils;
import wekapet.reflect.Reflection;
import wekapet.serial.M5;
import wekapet.tables.Headers;
import wekapet.tables.Tables;

/**
 * Another version of Weka, in a class loader that cannot see the bundled one.
 *
 * <p>Its classes are reached by reflection, through methods that every Weka since 3.4 has. Rows are
 * copied to it as doubles, since ARFF text would round them.
 */
public final class OtherWeka {
  public final ClassLoader loader;
  private final Constructor<?> denseRow;
  private final Constructor<?> sparseRow;
  // Weka 3.7 changed from FastVector to Java's lists, and made FastVector one of them.
  private final Class<?> listOfValues;
  private final Class<?> listOfAttributes;
  private final int reservedTexts;
  private final Object[] jars;
  private final String home;
  private final boolean hasM5Fault;
  private OtherWeka forM5;

  private OtherWeka(Object[] jars, String home, boolean hasM5Fault) throws Exception {
    this.jars = jars;
    this.home = home;
    this.hasM5Fault = hasM5Fault;
    URL[] places = new URL[jars.length];
    for (int at = 0; at < jars.length; at++) {
      places[at] = new File((String) jars[at]).toURI().toURL();
    }
    loader = new Loader(places, hasM5Fault);
    Class<?> row = core("Instance");
    Class<?> dense = row.isInterface() ? core("DenseInstance") : row;
    denseRow = dense.getConstructor(double.class, double[].class);
    sparseRow =
        core("SparseInstance").getConstructor(double.class, double[].class, int[].class, int.class);
    listOfValues = row.isInterface() ? List.class : core("FastVector");
    listOfAttributes = row.isInterface() ? ArrayList.class : core("FastVector");
    Object textColumn = attribute(new Attribute("text", (List<String>) null));
    call(textColumn, "addStringValue", "first");
    reservedTexts = (int) call(textColumn, "numValues") - 1;
  }

  /**
   * It has no parent, because Weka 3.8 and 3.9 put their matrix library into the topmost loader,
   * where it would mix with the bundled Weka's.
   */
  private static final class Loader extends URLClassLoader {
    private final boolean hasM5Fault;

    Loader(URL[] jars, boolean hasM5Fault) {
      super(jars, null);
      this.hasM5Fault = hasM5Fault;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try {
        if (hasM5Fault && name.equals(M5.NODE)) {
          byte[] mended = M5.mendedNode(this);
          return defineClass(name, mended, 0, mended.length);
        }
        return super.findClass(name);
      } catch (IOException | ClassNotFoundException notInTheJar) {
        return ClassLoader.getSystemClassLoader().getParent().loadClass(name);
      }
    }
  }

  /**
   * Loads Weka's jar and then those of its packages. {@code home} stands in for the user's Weka
   * folder, into which a package manager would write.
   */
  public static OtherWeka open(Object[] jars, String home, boolean hasM5Fault) throws Exception {
    OtherWeka weka = new OtherWeka(jars, home, hasM5Fault);
    if (weka.loader.getResource("weka/core/WekaPackageManager.class") != null) {
      // The package manager reads its settings from this Weka's own copy of the environment.
      Object variables = weka.call(weka.core("Environment"), "getSystemWide");
      weka.call(variables, "addVariable", "WEKA_HOME", home);
      weka.call(variables, "addVariable", "weka.packageManager.offline", "true");
      weka.call(variables, "addVariable", "weka.packageManager.loadPackages", "false");
      // As it starts, it also unpacks the matrix libraries that Weka 3.8 keeps inside its jar.
      weka.run(() -> Class.forName("weka.core.WekaPackageManager", true, weka.loader));
    }
    return weka;
  }

  /**
   * A second copy of this Weka. In 3.6 and before, fitting M5 lowers Utils.SMALL for good, which
   * would change the answers of every other scheme in the same loader.
   */
  public synchronized OtherWeka forM5() throws Exception {
    if (forM5 == null) {
      forM5 = open(jars, home, hasM5Fault);
    }
    return forM5;
  }

  /** Checks a command line, and lists what the scheme can handle, if this Weka can say. */
  public static Object[] capabilities(OtherWeka weka, String command) throws Exception {
    Object scheme = weka.make(command);
    List<String> names = new ArrayList<>();
    if (Reflection.hasMethod(scheme, "getCapabilities")) {
      Object capabilities = weka.call(scheme, "getCapabilities");
      Iterator<?> each = (Iterator<?>) weka.call(capabilities, "capabilities");
      each.forEachRemaining(one -> names.add(((Enum<?>) one).name().toLowerCase(Locale.ROOT)));
    }
    return names.toArray();
  }

  /** An unfitted classifier. Weka's class discovery keeps static state without locks. */
  public synchronized Object make(String command) throws Exception {
    // The bundled Weka splits the line, so that quotes mean the same for every version.
    String[] words = Utils.splitOptions(command);
    Class<?> type = loader.loadClass(words[0]);
    if (!isClassifier(type)) {
      throw new IllegalArgumentException("it is not a classifier");
    }
    Object options = Arrays.copyOfRange(words, 1, words.length);
    Object scheme = run(() -> type.getConstructor().newInstance());
    if (core("OptionHandler").isInstance(scheme)) {
      call(scheme, "setOptions", options);
    }
    call(core("Utils"), "checkForRemainingOptions", options);
    return scheme;
  }

  public boolean isClassifier(Class<?> type) throws ClassNotFoundException {
    return loader.loadClass("weka.classifiers.Classifier").isAssignableFrom(type);
  }

  Class<?> core(String simpleName) throws ClassNotFoundException {
    return loader.loadClass("weka.core." + simpleName);
  }

  /** Runs this Weka's code, some of which looks up classes through the thread's loader. */
  public <T> T run(Callable<T> work) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.call();
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause() instanceof Exception ? (Exception) wrapper.getCause() : wrapper;
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  Object call(Object target, String name, Object... arguments) throws Exception {
    return run(() -> Reflection.call(target, name, arguments));
  }

  /** This Weka's copy of a table. */
  Object table(Instances table) throws Exception {
    Object copy = header(table);
    Method add = core("Instances").getMethod("add", core("Instance"));
    for (Instance row : table) {
      add.invoke(copy, row(row));
    }
    return copy;
  }

  /** This Weka's copy of a table's columns, with the values of any text columns. */
  public Object header(Instances table) throws Exception {
    Object[] attributes = new Object[table.numAttributes()];
    for (int i = 0; i < attributes.length; i++) {
      attributes[i] = attribute(table.attribute(i));
    }
    Object header =
        core("Instances")
            .getConstructor(String.class, listOfAttributes, int.class)
            .newInstance(table.relationName(), list(attributes), 0);
    call(header, "setClassIndex", table.classIndex());
    return header;
  }

  /** This Weka's copy of a row, which belongs to no table yet. */
  Object row(Instance original) throws Exception {
    Instance row = reservedTexts == 0 ? original : pastReservedTexts(original);
    if (!(row instanceof SparseInstance)) {
      return denseRow.newInstance(row.weight(), row.toDoubleArray());
    }
    double[] values = new double[row.numValues()];
    int[] columns = new int[values.length];
    for (int at = 0; at < values.length; at++) {
      values[at] = row.valueSparse(at);
      columns[at] = row.index(at);
    }
    return sparseRow.newInstance(row.weight(), values, columns, row.numAttributes());
  }

  /** A text cell is a position among its column's values, and Weka 3.6 reserves the first. */
  private Instance pastReservedTexts(Instance row) {
    Instance moved = (Instance) row.copy();
    for (int i = 0; i < row.numAttributes(); i++) {
      if (row.attribute(i).isString()) {
        moved.setValue(i, row.value(i) + reservedTexts);
      }
    }
    return moved;
  }

  /** The bundled Weka's copy of the columns of one of this Weka's tables. */
  public Instances bundledHeader(Object table) throws Exception {
    Object[] attributes = Headers.attributesOf(table);
    Object[] columns = new Object[attributes.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = Headers.describe(attributes[i]);
    }
    Instances header = Tables.create(columns, (int) call(table, "classIndex"), 0);
    header.setRelationName((String) call(table, "relationName"));
    for (int i = 0; i < columns.length; i++) {
      if (header.attribute(i).isDate()) {
        Headers.setDateFormat(header.attribute(i), Headers.dateFormat(attributes[i]));
      }
    }
    return header;
  }

  private Object attribute(Attribute original) throws Exception {
    Class<?> type = core("Attribute");
    String name = original.name();
    Object[] values = new Object[original.numValues()];
    Arrays.setAll(values, original::value);
    Object copy;
    if (original.isDate()) {
      copy =
          type.getConstructor(String.class, String.class)
              .newInstance(name, original.getDateFormat());
      Headers.setDateFormat(copy, Headers.dateFormat(original));
    } else if (original.isNumeric()) {
      copy = type.getConstructor(String.class).newInstance(name);
    } else {
      // Weka makes a text column from a list of values that is null.
      Object labels = original.isNominal() ? list(values) : null;
      copy = type.getConstructor(String.class, listOfValues).newInstance(name, labels);
      for (int at = 0; labels == null && at < values.length; at++) {
        call(copy, "addStringValue", values[at]);
      }
    }
    if (original.weight() != 1) {
      call(copy, "setWeight", original.weight());
    }
    return copy;
  }

  private Object list(Object[] items) throws Exception {
    Object list = core("FastVector").getConstructor().newInstance();
    Method add = list.getClass().getMethod("addElement", Object.class);
    for (Object item : items) {
      add.invoke(list, item);
    }
    return list;
  }
}
