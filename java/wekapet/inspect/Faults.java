package wekapet.inspect;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import weka.core.Attribute;
import wekapet.models.Clusterers;
import wekapet.models.Model;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;
import wekapet.serial.Storage;
import wekapet.versions.OtherWekaClassifier;

/** Finds the parts of a scheme, on any version of Weka, that would go wrong and carry on. */
public final class Faults {
  /** Each is a class whose distance passes over dates, and the field that holds its columns. */
  private static final String[][] BLIND_TO_DATES = {
    {"weka.core.NormalizableDistance", "m_Data"},
    {"weka.core.EuclideanDistance", "m_Data"},
    {"weka.classifiers.lazy.KStar", "m_Train"},
    {"weka.clusterers.FarthestFirst", "m_ClusterCentroids"},
    {"weka.attributeSelection.ReliefFAttributeEval", "m_trainInstances"},
  };

  /** These choose or combine other schemes by folds. Some are in packages, or in older Wekas. */
  private static final List<String> ALWAYS_DRAW_FOLDS =
      Arrays.asList(
          "CVParameterSelection", "GridSearch", "MultiSearch", "IterativeClassifierOptimizer",
          "Stacking", "StackingC", "Grading", "ThresholdSelector", "WrapperSubsetEval");

  private Faults() {}

  /** As {@link #in}, for a command line of the bundled Weka. */
  public static Object[] of(String command) throws Exception {
    return in(Schemes.make(command));
  }

  /**
   * Of a scheme that is not fitted: whether a stemmer stems nothing, the files of stop words, the
   * parts that draw folds, and whether any part would pass over dates.
   */
  public static Object[] in(Object scheme) throws IOException {
    boolean hasIdleStemmer = false;
    boolean isBlindToDates = false;
    List<String> stopWords = new ArrayList<>();
    Set<String> drawingFolds = new TreeSet<>();
    for (Object part : partsOf(scheme)) {
      hasIdleStemmer |=
          Reflection.isA(part, "weka.core.stemmers.SnowballStemmer")
              && Reflection.get(part, "m_Stemmer") == null;
      isBlindToDates |= fieldOfColumns(part) != null;
      Object file = Reflection.get(part, "m_Stopwords");
      // In Weka 3.6 the filter itself holds the file, and a folder means that there is none.
      if (file instanceof File
          && !(Reflection.isA(part, "weka.filters.Filter") && ((File) file).isDirectory())) {
        stopWords.add(((File) file).getAbsolutePath());
      }
      drawingFolds.add(nameIfDrawingFolds(part));
    }
    drawingFolds.remove("");
    return new Object[] {
      hasIdleStemmer, stopWords.toArray(), drawingFolds.toArray(), isBlindToDates
    };
  }

  /** The date columns that reached a distance in a fitted scheme, after any filters. */
  public static Object[] skippedDates(Object fitted) throws Exception {
    Object scheme = fitted instanceof Model ? ((Model) fitted).classifier : fitted;
    scheme = fitted instanceof Clusterers ? ((Clusterers) fitted).clusterer : scheme;
    Set<Object> names = new TreeSet<>();
    for (Object part : partsOf(scheme)) {
      String field = fieldOfColumns(part);
      Object table = field == null ? null : Reflection.get(part, field);
      int count = table == null ? 0 : (int) call(table, "numAttributes");
      Object chosen = Reflection.get(part, "m_AttributeIndices");
      if (chosen != null && count > 0) {
        call(chosen, "setUpper", count - 1);
      }
      for (int at = 0; at < count; at++) {
        Object column = call(table, "attribute", at);
        if ((int) call(column, "type") == Attribute.DATE
            && at != (int) call(table, "classIndex")
            && (chosen == null || (boolean) call(chosen, "isInRange", at))) {
          names.add(call(column, "name"));
        }
      }
    }
    return names.toArray();
  }

  /** Every object of Weka's within a scheme, but for its tables of rows. */
  public static List<Object> partsOf(Object scheme) throws IOException {
    boolean isOther = scheme instanceof OtherWekaClassifier;
    Object root = isOther ? ((OtherWekaClassifier) scheme).inner : scheme;
    List<Object> parts = Storage.find(root, Object.class);
    parts.removeIf(part -> !part.getClass().getName().startsWith("weka"));
    return parts;
  }

  private static String fieldOfColumns(Object part) {
    for (String[] place : BLIND_TO_DATES) {
      if (Reflection.isA(part, place[0])) {
        return place[1];
      }
    }
    return null;
  }

  private static String nameIfDrawingFolds(Object part) {
    String name = part.getClass().getSimpleName();
    if (Reflection.isA(part, "weka.classifiers.lazy.IBk")) {
      return (boolean) Reflection.get(part, "m_CrossValidate") ? "IBk -X" : "";
    }
    if (name.equals("MultiScheme")) {
      return (int) Reflection.get(part, "m_NumXValFolds") > 1 ? "MultiScheme -X" : "";
    }
    if (name.equals("SMO")) {
      boolean calibrates =
          Boolean.TRUE.equals(Reflection.get(part, "m_fitCalibratorModels"))
              || Boolean.TRUE.equals(Reflection.get(part, "m_fitLogisticModels"));
      return calibrates && (int) Reflection.get(part, "m_numFolds") > 0 ? "SMO -V" : "";
    }
    return ALWAYS_DRAW_FOLDS.contains(name) ? name : "";
  }

  private static Object call(Object target, String method) throws Exception {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static Object call(Object target, String method, int argument) throws Exception {
    return target.getClass().getMethod(method, int.class).invoke(target, argument);
  }
}
