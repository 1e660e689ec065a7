package wekapet.shapes;

import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.functions.LinearRegression;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.SimpleLogistic;
import weka.classifiers.meta.AttributeSelectedClassifier;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.OneR;
import weka.classifiers.rules.PART;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.filters.Filter;
import wekapet.ID3;
import wekapet.fast.bayes.FastNaiveBayes;
import wekapet.inspect.Parts;
import wekapet.models.Model;
import wekapet.versions.OtherWekaClassifier;

/** Reads what a classifier has learnt into arrays, for wekapet/jvm/shapes.py. */
public final class Shapes {
  private Shapes() {}

  /**
   * Gives the size of an answer, and a list of the shape's name and its arrays. The name is "none"
   * for a model that has no shape, and "unreadable" if this Weka holds it in another way. Both are
   * followed by the reason.
   */
  public static Object[] read(Model model) throws Exception {
    Object[] shape;
    synchronized (model) {
      try {
        shape = shapeOf(model);
      } catch (ReflectiveOperationException | LinkageError | ClassCastException changed) {
        shape = new Object[] {"unreadable", String.valueOf(changed.getMessage())};
      }
    }
    return new Object[] {model.header.numClasses(), shape};
  }

  /** Whether the model, behind any filters, is Logistic or LinearRegression. */
  public static boolean hasStandardErrors(Model model) {
    Classifier inner = model.classifier;
    while (inner instanceof FilteredClassifier || inner instanceof AttributeSelectedClassifier) {
      inner = ((SingleClassifierEnhancer) inner).getClassifier();
    }
    return inner.getClass() == Logistic.class || inner.getClass() == LinearRegression.class;
  }

  private static Object[] inner(Classifier wrapper, String headerField) throws Exception {
    Instances header = Reading.field(wrapper, headerField);
    return shapeOf(new Model(((SingleClassifierEnhancer) wrapper).getClassifier(), header));
  }

  private static Object[] shapeOf(Model model) throws Exception {
    Classifier classifier = model.classifier;
    // A subclass may predict in another way, so only these very classes are read.
    Class<?> type = classifier.getClass();
    if (type == Bagging.class || type == RandomForest.class) {
      return new Object[] {"bag", Parts.members(model)};
    } else if (type == FilteredClassifier.class) {
      Filter filter = ((FilteredClassifier) classifier).getFilter();
      return FilterReader.read(filter, model.header, inner(classifier, "m_FilteredInstances"));
    } else if (type == AttributeSelectedClassifier.class) {
      Object[] next = inner(classifier, "m_ReducedHeader");
      return FilterReader.selection((AttributeSelectedClassifier) classifier, model.header, next);
    } else if (type == NaiveBayes.class || type == FastNaiveBayes.class) {
      Filter bins = Reading.field(classifier, "m_Disc");
      return bins == null
          ? LinearReader.readBayes(classifier, model.header)
          : FilterReader.read(bins, model.header, LinearReader.readBayes(classifier, bins.getOutputFormat()));
    } else if (classifier instanceof J48
        || type == REPTree.class
        || type == RandomTree.class
        || type == ID3.class) {
      return TreeReader.read(model);
    } else if (type == JRip.class || type == PART.class || type == OneR.class) {
      return RuleReader.read(classifier, model.header);
    } else if (type == Logistic.class
        || type == SimpleLogistic.class
        || type == SMO.class
        || type == LinearRegression.class) {
      return LinearReader.read(classifier, model.header);
    } else if (classifier instanceof OtherWekaClassifier) {
      return Reading.none("it runs in another version of Weka, whose objects are not read");
    }
    String name = type.getSimpleName().replaceFirst("^Fast", "");
    return Reading.none(name + " is not read as a tree, a rule list or a linear model");
  }
}
