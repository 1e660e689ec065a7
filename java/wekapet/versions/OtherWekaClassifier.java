package wekapet.versions;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Enumeration;
import weka.classifiers.Classifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Presents a classifier of another Weka as one of the bundled Weka's, so that the same code
 * predicts with it, prints it and measures it.
 *
 * <p>It is serialisable only so that searches through a model may pass over it. Fitted.save
 * saves what it holds.
 */
public final class OtherWekaClassifier
    implements Classifier, Drawable, AdditionalMeasureProducer, Serializable {
  private static final long serialVersionUID = 1;

  public final transient OtherWeka weka;
  public final transient Object inner;

  private final transient Method predict;
  private final transient Method setTable;
  private transient Instances lastTable;
  private transient Object lastHeader;

  public OtherWekaClassifier(OtherWeka weka, Object inner) throws Exception {
    this.weka = weka;
    this.inner = inner;
    predict = inner.getClass().getMethod("distributionForInstance", weka.core("Instance"));
    setTable = weka.core("Instance").getMethod("setDataset", weka.core("Instances"));
  }

  @Override
  public void buildClassifier(Instances rows) throws Exception {
    weka.call(inner, "buildClassifier", weka.table(rows));
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    if (row.dataset() != lastTable) {
      lastHeader = weka.header(row.dataset());
      lastTable = row.dataset();
    }
    Object copy = weka.row(row);
    setTable.invoke(copy, lastHeader);
    double[] answer = (double[]) weka.run(() -> predict.invoke(inner, copy));
    if (answer.length != row.numClasses()) {
      throw new Exception(
          "The model answers for another target than the table's, as when its filter changes the "
              + "class column. Filter the table first, and fit the classifier alone.");
    }
    return answer;
  }

  @Override
  public double classifyInstance(Instance row) throws Exception {
    double[] answer = distributionForInstance(row);
    return row.classAttribute().isNumeric() ? answer[0] : Utils.maxIndex(answer);
  }

  @Override
  public Capabilities getCapabilities() {
    throw new UnsupportedOperationException("the other Weka tests the rows itself");
  }

  @Override
  public int graphType() {
    return is("Drawable") ? (int) callUnchecked("graphType") : NOT_DRAWABLE;
  }

  @Override
  public String graph() throws Exception {
    return (String) weka.call(inner, "graph");
  }

  @Override
  @SuppressWarnings("unchecked")
  public Enumeration<String> enumerateMeasures() {
    return is("AdditionalMeasureProducer")
        ? (Enumeration<String>) callUnchecked("enumerateMeasures")
        : Collections.emptyEnumeration();
  }

  @Override
  public double getMeasure(String name) {
    return (double) callUnchecked("getMeasure", name);
  }

  @Override
  public String toString() {
    return (String) callUnchecked("toString");
  }

  public String commandLine() throws Exception {
    Object words = is("OptionHandler") ? weka.call(inner, "getOptions") : null;
    Object options = words == null ? "" : weka.call(weka.core("Utils"), "joinOptions", words);
    return inner.getClass().getName() + " " + options;
  }

  /** Whether the classifier implements an interface of weka.core, which its Weka may not have. */
  private boolean is(String coreInterface) {
    try {
      return weka.core(coreInterface).isInstance(inner);
    } catch (ClassNotFoundException tooOld) {
      return false;
    }
  }

  private Object callUnchecked(String method, Object... arguments) {
    try {
      return weka.call(inner, method, arguments);
    } catch (Exception failure) {
      throw new IllegalStateException(failure.toString(), failure);
    }
  }
}
