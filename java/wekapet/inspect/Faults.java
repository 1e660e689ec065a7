package wekapet.inspect;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import weka.core.Attribute;
import wekapet.models.Fitted;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;
import wekapet.tables.Headers;
import wekapet.versions.OtherWeka;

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

  /**
   * Of a scheme that is not fitted: whether a stemmer stems nothing, the files of stop words, the
   * parts that draw folds, and whether any part would pass over dates.
   */
  public static Object[] of(String command, OtherWeka weka) throws Exception {
    Object scheme = weka == null ? Schemes.make(command) : weka.make(command);
    boolean hasIdleStemmer = false;
    boolean isBlindToDates = false;
    List<String> stopWords = new ArrayList<>();
    Set<String> drawingFolds = new TreeSet<>();
    for (Object part : ObjectGraph.parts(scheme)) {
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
    Set<Object> names = new TreeSet<>();
    for (Object part : ObjectGraph.parts(Fitted.schemeOf(fitted))) {
      String field = fieldOfColumns(part);
      Object table = field == null ? null : Reflection.get(part, field);
      Object[] columns = Headers.attributesOf(table);
      Object chosen = Reflection.get(part, "m_AttributeIndices");
      if (chosen != null && columns.length > 0) {
        Reflection.call(chosen, "setUpper", columns.length - 1);
      }
      for (int at = 0; at < columns.length; at++) {
        if (Headers.typeOf(columns[at]) == Attribute.DATE
            && at != (int) Reflection.call(table, "classIndex")
            && (chosen == null || (boolean) Reflection.call(chosen, "isInRange", at))) {
          names.add(Headers.nameOf(columns[at]));
        }
      }
    }
    return names.toArray();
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
}
