package wekapet.inspect;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import wekapet.models.Model;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;
import wekapet.tables.Headers;

/**
 * Finds the names of the columns that a fitted scheme may read, on any version of Weka. A scheme
 * that is not listed here counts as reading every column that it is given.
 */
public final class ColumnsRead {
  // These hand each row, as it is, to the classifiers in MEMBER_FIELDS, and read nothing themselves.
  private static final List<String> ENSEMBLES =
      words(
          "AdaBoostM1 AdditiveRegression Bagging ClassificationViaRegression"
              + " CostSensitiveClassifier CVParameterSelection IterativeClassifierOptimizer"
              + " LogitBoost MultiClassClassifier MultiScheme RandomCommittee RandomForest"
              + " RandomSubSpace RegressionByDiscretization Stacking ThresholdSelector Vote"
              + " WeightedInstancesHandlerWrapper ZeroR");
  private static final List<String> MEMBER_FIELDS =
      words("m_Classifier m_Classifiers m_preBuiltClassifiers m_IterativeClassifier m_bagger");

  // The nodes or rules of these name the columns that they test, in TEST_FIELDS.
  private static final List<String> TREES_AND_RULES =
      words("ID3 J48 J48Variant JRip OneR PART RandomTree REPTree");
  private static final List<String> TEST_FIELDS =
      words("m_attIndex m_Attribute m_attr att tested");

  // These choose among numbers and indicators of labels, for linear models and perhaps for splits.
  private static final List<String> REGRESSIONS =
      words("LinearRegression LMT M5P M5Rules SimpleLogistic");

  // In their output, a nominal column has its own name and has played no part in any other.
  private static final List<String> COLUMNWISE_FILTERS =
      words(
          "AllFilter AttributeSelection Center ClassBalancer Discretize"
              + " FixedDictionaryStringToWordVector NonSparseToSparse Normalize NumericToNominal"
              + " PKIDiscretize Randomize Remove RemoveByName RemoveType RemoveUseless Reorder"
              + " ReplaceMissingValues Resample SparseToNonSparse SpreadSubsample Standardize"
              + " StringToNominal StringToWordVector");

  private final Set<String> names = new HashSet<>();
  // A filter on its own puts out the names of its indicators, and so needs the labels in them.
  private boolean showsIndicators;
  // Whether some part has a column's position, and no longer the header that would name it.
  private boolean hasLostHeader;

  private ColumnsRead() {}

  public static Object[] byModel(Model model) throws IOException {
    ColumnsRead read = new ColumnsRead();
    read.addClassifier(model.scheme(), model.header);
    if (read.hasLostHeader) {
      read.addAll(model.header);
    }
    // NominalToBinary names its indicators column=label.
    for (String name : new HashSet<>(read.names)) {
      for (int at = name.indexOf('='); at >= 0; at = name.indexOf('=', at + 1)) {
        read.names.add(name.substring(0, at));
      }
    }
    return read.names.toArray();
  }

  /** This leaves out the columns that the filter only hands on. */
  public static Object[] byFilter(Object filter) {
    ColumnsRead read = new ColumnsRead();
    read.showsIndicators = true;
    read.addFilter(filter);
    return read.names.toArray();
  }

  private void addClassifier(Object classifier, Object header) throws IOException {
    if (classifier == null || header == null) {
      return; // An ensemble also keeps the unfitted scheme that its members are copies of.
    }
    String kind = kindOf(classifier);
    if (classifier instanceof List || classifier instanceof Object[]) {
      for (Object member : Reflection.elements(classifier)) {
        addClassifier(member, header);
      }
    } else if (ENSEMBLES.contains(kind)) {
      for (String field : MEMBER_FIELDS) {
        addClassifier(Reflection.get(classifier, field), header);
      }
    } else if (kind.equals("DecisionStump")) {
      // One that was never fitted seems to test the first column.
      boolean isFitted = Reflection.get(classifier, "m_Distribution") != null;
      addTested(isFitted ? Reflection.get(classifier, "m_AttIndex") : null, header);
    } else if (TREES_AND_RULES.contains(kind)) {
      for (Object part : ObjectGraph.parts(classifier)) {
        TEST_FIELDS.forEach(field -> addTested(Reflection.get(part, field), header));
      }
    } else if (REGRESSIONS.contains(kind)
        // The answers of LMT -B change with columns that its tree does not name.
        && !Boolean.TRUE.equals(Reflection.get(classifier, "m_convertNominal"))) {
      addRegressions(classifier, header);
    } else if (kind.equals("DecisionTable")) {
      addTested(Reflection.get(classifier, "m_decisionFeatures"), header);
    } else if (kind.equals("FilteredClassifier") || kind.equals("RandomizableFilteredClassifier")) {
      addFilter(Reflection.get(classifier, "m_Filter"));
      addInner(classifier, "m_FilteredInstances");
    } else if (kind.equals("AttributeSelectedClassifier")
        && !mixesColumns(Reflection.get(classifier, "m_Evaluator"))) {
      addInner(classifier, "m_ReducedHeader");
    } else {
      addAll(header);
    }
  }

  private void addRegressions(Object classifier, Object header) throws IOException {
    List<Object> parts = ObjectGraph.parts(classifier);
    Object boosted = null;
    for (Object part : parts) {
      boosted = boosted == null ? Reflection.get(part, "m_numericDataHeader") : boosted;
    }
    for (Object part : parts) {
      addTested(Reflection.get(part, "m_attIndex"), header);
      if (Reflection.get(part, "m_left") != null) {
        addTested(Reflection.get(part, "m_splitAtt"), Reflection.get(part, "m_instances"));
      }
      addTested(Reflection.get(part, "m_splitAtts"), Reflection.get(part, "m_instances"));
      Object slope = Reflection.get(part, "m_slope");
      if (slope != null && (double) slope != 0) {
        addTested(Reflection.get(part, "m_attributeIndex"), boosted);
      }
      double[] coefficients = (double[]) Reflection.get(part, "m_coefficients");
      for (int at = 0; coefficients != null && at < coefficients.length; at++) {
        addTested(coefficients[at] == 0 ? -1 : at, Reflection.get(part, "m_instancesHeader"));
      }
      Object selected = Reflection.get(part, "m_SelectedAttributes");
      for (int at = 0; selected instanceof boolean[] && at < ((boolean[]) selected).length; at++) {
        addTested(((boolean[]) selected)[at] ? at : -1, Reflection.get(part, "m_TransformedData"));
      }
    }
  }

  private void addInner(Object wrapper, String headerField) throws IOException {
    addClassifier(Reflection.get(wrapper, "m_Classifier"), Reflection.get(wrapper, headerField));
  }

  private void addFilter(Object filter) {
    String kind = kindOf(filter);
    if (kind.equals("MultiFilter")) {
      Stream.of(Reflection.elements(Reflection.get(filter, "m_Filters"))).forEach(this::addFilter);
    } else if (kind.equals("NominalToBinary") && !showsIndicators) {
      return;
    } else if (!COLUMNWISE_FILTERS.contains(kind)
        || mixesColumns(Reflection.get(filter, "m_ASEvaluator"))) {
      addAll(Reflection.get(filter, "m_InputFormat"));
    }
  }

  /** A test holds its column as an attribute or as a position, which is negative in a leaf. */
  private void addTested(Object tested, Object header) {
    if (tested instanceof int[]) {
      Arrays.stream((int[]) tested).forEach(position -> addTested(position, header));
    } else if (tested instanceof Integer && (int) tested >= 0) {
      Object[] attributes = Headers.attributesOf(header);
      if ((int) tested < attributes.length) {
        names.add(Headers.nameOf(attributes[(int) tested]));
      } else {
        hasLostHeader = true;
      }
    } else if (Reflection.isA(tested, "weka.core.Attribute")) {
      names.add(Headers.nameOf(tested));
    }
  }

  private void addAll(Object header) {
    Stream.of(Headers.attributesOf(header)).map(Headers::nameOf).forEach(names::add);
  }

  /** Whether an attribute evaluator makes new columns, as PrincipalComponents does. */
  private static boolean mixesColumns(Object evaluator) {
    return evaluator != null && Reflection.hasMethod(evaluator, "transformedHeader");
  }

  /** The simple name of one of Weka's or wekapet's classes, and otherwise nothing. */
  private static String kindOf(Object object) {
    String name = object.getClass().getName();
    return name.startsWith("weka.") || name.startsWith("wekapet.")
        ? name.substring(name.lastIndexOf('.') + 1)
        : "";
  }

  private static List<String> words(String text) {
    return Arrays.asList(text.split(" "));
  }
}
