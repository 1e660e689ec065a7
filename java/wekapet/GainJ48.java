package wekapet;

import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Instances;
import weka.core.Utils;

/** J48 with a fault that ports often have: it splits by information gain, not by gain ratio. */
public final class GainJ48 extends J48 {
  private static final long serialVersionUID = 1;

  @Override
  public void buildClassifier(Instances data) throws Exception {
    Selection selection = new Selection(m_minNumObj, data, m_useMDLcorrection);
    m_root =
        new C45PruneableClassifierTree(
            selection, !m_unpruned, m_CF, m_subtreeRaising, true, m_collapseTree);
    m_root.buildClassifier(data);
    selection.cleanup();
  }

  private static final class Selection extends C45ModelSelection {
    private static final long serialVersionUID = 1;

    Selection(int minRows, Instances all, boolean correctForMdl) {
      super(minRows, all, correctForMdl, false);
    }

    @Override
    public ClassifierSplitModel selectModel(Instances data) {
      try {
        C45Split best = null;
        for (C45Split split : Splits.candidates(data, m_minNoObj, m_useMDLcorrection)) {
          if (split.checkModel()
              && Utils.gr(split.infoGain(), best == null ? 0 : best.infoGain())) {
            best = split;
          }
        }
        if (best == null) {
          return new NoSplit(new Distribution(data));
        }
        best.distribution().addInstWithUnknown(data, best.attIndex());
        best.setSplitPoint(m_allData);
        return best;
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }
  }
}
