package wekapet.inspect;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import wekapet.models.Fitted;
import wekapet.reflect.Reflection;
import wekapet.tables.Headers;

/**
 * What a fitted classifier of any version of Weka reveals about the columns that it takes.
 *
 * <p>Most keep several tables, and some of those have been through filters. So each scheme is
 * listed with the fields that hold its input as it arrived, and one that is not listed reveals
 * nothing.
 */
public final class RevealedColumns {
  // A line names schemes, and then the paths of fields to follow until one leads to a whole table.
  // A path may end at a column, a table, a filter that was given the input, or an inner classifier.
  private static final String[] PLACES = {
    "J48 NBTree: m_root.m_train",
    "PART: m_root.theRules.m_train",
    "REPTree: m_Tree.m_Info",
    "RandomTree: m_Info",
    "HoeffdingTree: m_header",
    "DecisionStump: m_Instances",
    "LMT M5P M5Rules SGD: m_replaceMissing",
    "JRip: m_Filter",
    "DecisionTable: m_disTransform",
    "OneR: m_rule.m_class m_rule.m_attr",
    "ZeroR: m_Class",
    "NaiveBayes NaiveBayesUpdateable: m_Disc m_Instances",
    "NaiveBayesMultinomial NaiveBayesMultinomialUpdateable: m_headerInfo",
    "NaiveBayesMultinomialText SGDText: m_data",
    "BayesNet: m_DiscretizeFilter m_MissingValuesFilter m_Instances",
    "Logistic SimpleLogistic VotedPerceptron: m_ReplaceMissingValues",
    "SMO SMOreg GaussianProcesses: m_Missing m_NominalToBinary m_Filter m_classAttribute",
    "LinearRegression: m_TransformFilter m_TransformedData",
    "SimpleLinearRegression: m_attribute",
    "MultilayerPerceptron: m_nominalToBinaryFilter m_instances",
    "IBk IB1 KStar LWL: m_Train",
    "FilteredClassifier RandomizableFilteredClassifier: m_Filter",
    "AttributeSelectedClassifier: m_AttributeSelection.m_trainInstances",
    "ClassificationViaRegression: m_ClassFilters",
    "RegressionByDiscretization: m_Discretizer.m_InputStringAtts.m_Data",
    "InputMappedClassifier: m_modelHeader",
    "Stacking: m_BaseFormat",
    "Vote: m_structure m_Classifiers",
    "Bagging RandomForest: m_data m_Classifiers m_bagger",
    "AdaBoostM1 AdditiveRegression RandomCommittee RandomSubSpace: m_Classifiers",
    "CostSensitiveClassifier CVParameterSelection MultiScheme: m_Classifier",
    "WeightedInstancesHandlerWrapper: m_Classifier",
    "IterativeClassifierOptimizer: m_IterativeClassifier",
    // These give their members another class column, in the place of the true one.
    "LogitBoost: m_ClassAttribute m_NumericClassData",
    "MultiClassClassifier MultiClassClassifierUpdateable: m_ClassAttribute m_Classifiers",
  };
  private static final List<String> CLASS_FIELDS =
      Arrays.asList("m_class", "m_Class", "m_classAttribute", "m_ClassAttribute");
  private static final String[] NO_PATHS = {};
  private static final Map<String, String[]> PATHS_BY_SCHEME = new HashMap<>();

  static {
    for (String line : PLACES) {
      String[] halves = line.split(": ");
      for (String scheme : halves[0].split(" ")) {
        PATHS_BY_SCHEME.put(scheme, halves[1].split(" "));
      }
    }
  }

  private final Map<Integer, Object[]> columns = new TreeMap<>();
  private int classIndex = -1;
  private boolean isWhole;

  private RevealedColumns() {}

  /** [the columns as Tables describes them, their positions, the class's, whether that is all]. */
  public static Object[] of(Object classifier) throws Exception {
    RevealedColumns found = new RevealedColumns();
    found.visit(Fitted.schemeOf(classifier), "");
    return new Object[] {
      found.columns.values().toArray(),
      found.columns.keySet().toArray(),
      found.classIndex,
      found.isWhole
    };
  }

  private void follow(Object owner, String path) throws Exception {
    String[] firstAndRest = path.split("\\.", 2);
    for (Object part : Reflection.elements(Reflection.get(owner, firstAndRest[0]))) {
      if (part == null || isWhole) {
        continue;
      }
      if (firstAndRest.length == 1) {
        visit(part, path);
      } else {
        follow(part, firstAndRest[1]);
      }
    }
  }

  private void visit(Object part, String fieldName) throws Exception {
    if (Reflection.isA(part, "weka.core.Attribute")) {
      int position = (int) Reflection.call(part, "index");
      add(position, part);
      classIndex = classIndex < 0 && CLASS_FIELDS.contains(fieldName) ? position : classIndex;
    } else if (Reflection.isA(part, "weka.core.Instances")) {
      Object[] attributes = Headers.attributesOf(part);
      for (int at = 0; at < attributes.length; at++) {
        add(at, attributes[at]);
      }
      classIndex = classIndex < 0 ? (int) Reflection.call(part, "classIndex") : classIndex;
      isWhole = true;
    } else if (Reflection.isA(part, "weka.filters.Filter")) {
      follow(part, "m_InputFormat");
    } else if (part.getClass().getName().startsWith("weka.classifiers.")) {
      Object transformer =
          Reflection.get(Reflection.get(part, "m_AttributeSelection"), "m_transformer");
      if (transformer != null) {
        // An evaluator such as PrincipalComponents has replaced the table that the selection keeps.
        follow(transformer, "m_trainHeader");
        return;
      }
      // A subclass is not taken for its parent, since it may change the rows first.
      for (String path : PATHS_BY_SCHEME.getOrDefault(part.getClass().getSimpleName(), NO_PATHS)) {
        follow(part, path);
      }
    }
  }

  private void add(int position, Object attribute) throws Exception {
    if (position >= 0 && !columns.containsKey(position)) {
      columns.put(position, Headers.describe(attribute));
    }
  }
}
