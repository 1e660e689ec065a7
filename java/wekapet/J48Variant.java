package wekapet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;

/**
 * J48 that chooses its column as other programs often do.
 *
 * <p>{@code -criterion} is ratio (J48's), unguarded (the ratio, whatever the gain), gain or gini.
 * {@code -last} takes the last column at a tie.
 */
public final class J48Variant extends J48 {
  private static final long serialVersionUID = 1;

  private String criterion = "ratio";
  private boolean takesLast;

  @Override
  public void setOptions(String[] options) throws Exception {
    String given = Utils.getOption("criterion", options);
    criterion = given.isEmpty() ? "ratio" : given;
    takesLast = Utils.getFlag("last", options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(Arrays.asList("-criterion", criterion));
    if (takesLast) {
      options.add("-last");
    }
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    Selection selection = new Selection(data);
    m_root =
        new C45PruneableClassifierTree(
            selection, !m_unpruned, m_CF, m_subtreeRaising, true, m_collapseTree);
    m_root.buildClassifier(data);
    selection.cleanup();
  }

  private final class Selection extends C45ModelSelection {
    private static final long serialVersionUID = 1;

    Selection(Instances all) {
      super(getMinNumObj(), all, getUseMDLcorrection(), getDoNotMakeSplitPointActualValue());
    }

    @Override
    public ClassifierSplitModel selectModel(Instances data) {
      try {
        C45Split best = choose(data);
        if (best == null) {
          return new NoSplit(new Distribution(data));
        }
        best.distribution().addInstWithUnknown(data, best.attIndex());
        if (!m_doNotMakeSplitPointActualValue) {
          best.setSplitPoint(m_allData);
        }
        return best;
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }

    private C45Split choose(Instances data) throws Exception {
      Distribution all = new Distribution(data);
      if (Utils.sm(all.total(), 2 * m_minNoObj)
          || Utils.eq(all.total(), all.perClass(all.maxClass()))) {
        return null;
      }
      List<C45Split> splits =
          new ArrayList<>(Arrays.asList(Splits.candidates(data, m_minNoObj, m_useMDLcorrection)));
      boolean allAreWide = splits.stream().allMatch(this::isWide);
      splits.removeIf(split -> !split.checkModel());
      double leastGain = Double.NEGATIVE_INFINITY;
      if (criterion.equals("ratio")) {
        leastGain =
            splits.stream()
                    .filter(split -> allAreWide || !isWide(split))
                    .mapToDouble(C45Split::infoGain)
                    .average()
                    .orElse(Double.POSITIVE_INFINITY)
                - 1e-3;
      }
      if (takesLast) {
        Collections.reverse(splits);
      }
      C45Split best = null;
      double most = 0;
      for (C45Split split : splits) {
        double score = score(split, all.total());
        if (split.infoGain() >= leastGain && Utils.gr(score, most)) {
          best = split;
          most = score;
        }
      }
      return best;
    }

    /** J48 leaves columns with very many values out of the average gain. */
    private boolean isWide(C45Split split) {
      Attribute column = m_allData.attribute(split.attIndex());
      return column.isNominal() && !Utils.sm(column.numValues(), 0.3 * m_allData.numInstances());
    }

    private double score(C45Split split, double weight) {
      if (criterion.equals("gini")) {
        return giniGain(split.distribution()) / weight;
      }
      return criterion.equals("gain") ? split.infoGain() : split.gainRatio();
    }
  }

  /** The fall in impurity, times the weight of the rows whose value is known. */
  private static double giniGain(Distribution counts) {
    double gain = 0;
    for (int label = 0; label < counts.numClasses(); label++) {
      gain -= Math.pow(counts.perClass(label), 2) / counts.total();
      for (int branch = 0; branch < counts.numBags(); branch++) {
        if (counts.perBag(branch) > 0) {
          gain += Math.pow(counts.perClassPerBag(branch, label), 2) / counts.perBag(branch);
        }
      }
    }
    return gain;
  }
}
