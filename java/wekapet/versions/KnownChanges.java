package wekapet.versions;

import java.util.Set;
import java.util.TreeSet;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayesMultinomialText;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.NormalizableDistance;
import weka.core.RevisionHandler;
import weka.core.SparseInstance;
import weka.estimators.KernelEstimator;
import weka.estimators.NormalEstimator;
import weka.filters.supervised.attribute.ClassConditionalProbabilities;
import weka.filters.unsupervised.attribute.RandomProjection;
import weka.filters.unsupervised.attribute.Remove;
import weka.filters.unsupervised.attribute.ReplaceMissingWithUserConstant;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;

/** Finds the parts of a saved model with which Weka no longer predicts as it once did. */
public final class KnownChanges {
  private KnownChanges() {}

  /** Mends what can be mended, and names the rest as known_changes.py does. */
  public static Object[] mendAndList(Classifier classifier) throws Exception {
    Set<String> changes = new TreeSet<>();
    for (Object part : ObjectGraph.find(classifier, RevisionHandler.class)) {
      if (part instanceof Remove) {
        keepReordering((Remove) part);
      } else if (part instanceof KernelEstimator) {
        changes.add("kernels");
      } else if (part instanceof ClassConditionalProbabilities) {
        if (!ObjectGraph.find(part, NormalEstimator.class).isEmpty()) {
          changes.add("densities");
        }
      } else if (part instanceof NaiveBayesMultinomialText) {
        if (((NaiveBayesMultinomialText) part).getNormalizeDocLength()) {
          changes.add("lengths");
        }
      } else if (part instanceof NormalizableDistance) {
        if (overlooksZeros((NormalizableDistance) part)) {
          changes.add("ranges");
        }
      } else if (part instanceof ReplaceMissingWithUserConstant) {
        if (replacesWithALabel((ReplaceMissingWithUserConstant) part)) {
          changes.add("constant");
        }
      } else if (part instanceof RandomProjection) {
        // The old filter cleared this flag after training, and today's does nothing without it.
        if (inputOf(part) != null && !(boolean) Reflection.get(part, "m_OutputFormatDefined")) {
          changes.add("projection");
        }
      }
    }
    return changes.toArray();
  }

  /**
   * Until 3.8.2, a Remove that kept every column put them in the order given, as a Ranker needs.
   * Today's passes such rows on as they are. It reorders as before if it believes that its input
   * has one more column, which it then never reads.
   */
  private static void keepReordering(Remove filter) {
    Instances input = inputOf(filter);
    Instances output = (Instances) Reflection.get(filter, "m_OutputFormat");
    if (input == null || output == null || input.numAttributes() != output.numAttributes()) {
      return;
    }
    for (int i = 0; i < input.numAttributes(); i++) {
      if (!input.attribute(i).name().equals(output.attribute(i).name())) {
        Instances wider = new Instances(input, 0);
        wider.insertAttributeAt(new Attribute("(spare column)"), wider.numAttributes());
        Reflection.set(filter, "m_InputFormat", wider);
        return;
      }
    }
  }

  /** The zeros that end a sparse row no longer widen a range. That matters if a range lacks 0. */
  private static boolean overlooksZeros(NormalizableDistance distance) throws Exception {
    Instances rows = distance.getInstances();
    if (rows == null || rows.stream().noneMatch(SparseInstance.class::isInstance)) {
      return false;
    }
    double[][] ranges = distance.getRanges();
    for (int i = 0; i < ranges.length; i++) {
      boolean lacksZero =
          ranges[i][NormalizableDistance.R_MIN] > 0 || ranges[i][NormalizableDistance.R_MAX] < 0;
      if (lacksZero && i != rows.classIndex() && rows.attribute(i).isNumeric()) {
        return true;
      }
    }
    return false;
  }

  /** The old filter moved every label up by one, even where it had added none. */
  private static boolean replacesWithALabel(ReplaceMissingWithUserConstant filter) {
    Instances input = inputOf(filter);
    String constant = filter.getNominalStringReplacementValue();
    for (int i = 0; input != null && constant != null && i < input.numAttributes(); i++) {
      Attribute column = input.attribute(i);
      if (i != input.classIndex() && column.isNominal() && column.indexOfValue(constant) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** Null if the filter has not been fitted, as the pattern for an ensemble's members has not. */
  private static Instances inputOf(Object filter) {
    return (Instances) Reflection.get(filter, "m_InputFormat");
  }
}
