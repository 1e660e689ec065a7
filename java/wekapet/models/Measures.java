package wekapet.models;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.meta.CVParameterSelection;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Utils;
import wekapet.schemes.Schemes;
import wekapet.versions.OtherWeka;
import wekapet.versions.OtherWekaClassifier;

/** What a fitted classifier says of itself: its additional measures, and the options it chose. */
public final class Measures {
  private Measures() {}

  public static Object[] names(String command, OtherWeka weka) throws Exception {
    Object scheme =
        weka == null ? Schemes.make(command) : new OtherWekaClassifier(weka, weka.make(command));
    return namesOf(scheme).toArray();
  }

  /** [names, values, chosen options, their values]. With no {@code wanted} names, every measure. */
  public static Object[] of(Model model, Object[] wanted) throws Exception {
    synchronized (model) {
      List<String> names = namesOf(model.classifier);
      if (wanted.length > 0) {
        names.retainAll(Arrays.asList(wanted));
      }
      double[] values = new double[names.size()];
      for (int i = 0; i < values.length; i++) {
        try {
          values[i] = ((AdditionalMeasureProducer) model.classifier).getMeasure(names.get(i));
        } catch (RuntimeException undefined) {
          // The Experimenter too goes on without such a measure.
          values[i] = Double.NaN;
        }
      }
      List<String> options = new ArrayList<>();
      List<String> chosen = new ArrayList<>();
      addChosen(model.classifier, options, chosen);
      return new Object[] {names.toArray(), values, options.toArray(), chosen.toArray()};
    }
  }

  private static List<String> namesOf(Object scheme) {
    if (!(scheme instanceof AdditionalMeasureProducer)) {
      return new ArrayList<>();
    }
    return Collections.list(((AdditionalMeasureProducer) scheme).enumerateMeasures());
  }

  private static void addChosen(Classifier classifier, List<String> options, List<String> chosen)
      throws Exception {
    if (classifier instanceof FilteredClassifier) {
      addChosen(((FilteredClassifier) classifier).getClassifier(), options, chosen);
    } else if (classifier instanceof CVParameterSelection) {
      CVParameterSelection search = (CVParameterSelection) classifier;
      for (int i = 0; i < search.getCVParameters().length; i++) {
        String option = search.getCVParameter(i).split(" ")[0];
        options.add("-" + option);
        chosen.add(Utils.getOption(option, search.getBestClassifierOptions().clone()));
      }
    }
  }
}
