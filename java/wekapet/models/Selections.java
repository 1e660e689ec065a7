package wekapet.models;

import java.util.Arrays;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeSelection;
import weka.attributeSelection.RankedOutputSearch;
import weka.core.Instances;
import wekapet.schemes.Schemes;

/** Runs Weka's attribute selection, as the Explorer does on the full training set. */
public final class Selections {
  private Selections() {}

  /**
   * The chosen columns, the ranked columns from the best down, their scores, Weka's report, and
   * the fitted evaluator. Columns are counted without the class. A search that does not rank gives
   * no ranked columns.
   */
  public static Object[] select(String evaluator, String search, Instances table) throws Exception {
    ASSearch searching = (ASSearch) Schemes.make(search);
    AttributeSelection selection = new AttributeSelection();
    ASEvaluation scoring = (ASEvaluation) Schemes.make(evaluator);
    selection.setEvaluator(scoring);
    selection.setSearch(searching);
    selection.SelectAttributes(new Instances(table));
    boolean ranks =
        searching instanceof RankedOutputSearch
            && ((RankedOutputSearch) searching).getGenerateRanking();
    double[][] ranked = ranks ? selection.rankedAttributes() : new double[0][];
    int[] order = Arrays.stream(ranked).mapToInt(pair -> (int) pair[0]).toArray();
    return new Object[] {
      withoutClass(selection.selectedAttributes(), table.classIndex()),
      withoutClass(order, table.classIndex()),
      Arrays.stream(ranked).mapToDouble(pair -> pair[1]).toArray(),
      selection.toResultsString(),
      scoring
    };
  }

  private static int[] withoutClass(int[] attributes, int classIndex) {
    return Arrays.stream(attributes)
        .filter(at -> at != classIndex)
        .map(at -> classIndex >= 0 && at > classIndex ? at - 1 : at)
        .toArray();
  }
}
