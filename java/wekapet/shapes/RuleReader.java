package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.OneR;
import weka.classifiers.rules.RuleStats;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Attribute;
import weka.core.Instances;

/** Reads the rules of JRip, PART or OneR, as wekapet/shapes/rule_list.py holds them. */
public final class RuleReader {
  /** In the order of OPERATORS in Python. */
  private enum Operator { EQUAL, UNEQUAL, AT_MOST, ABOVE, BELOW, AT_LEAST, KNOWN }

  private final Instances header;
  private final List<double[]> tests = new ArrayList<>();
  private final List<double[]> answers = new ArrayList<>();
  private final List<double[]> counts = new ArrayList<>();

  private RuleReader(Instances header) {
    this.header = header;
  }

  /**
   * Gives "rules", a row of (rule, column, operator, value, share) for each test, and each rule's
   * answer and training weights. OneR keeps no weights, so those are NaN.
   */
  public static Object[] read(Classifier classifier, Instances header) throws Exception {
    RuleReader reader = new RuleReader(header);
    if (classifier instanceof JRip) {
      reader.readJRip((JRip) classifier);
    } else if (!(classifier instanceof OneR)) {
      reader.readPart(classifier);
    } else if (field(classifier, "m_ZeroR") == null) {
      reader.readOneR(field(classifier, "m_rule"));
    } else {
      return Reading.none(Reading.NO_COLUMNS);
    }
    return new Object[] {
      "rules", Reading.flat(reader.tests), Reading.flat(reader.answers), Reading.flat(reader.counts)
    };
  }

  private void readJRip(JRip ripper) throws Exception {
    List<double[]> distributions = field(ripper, "m_Distributions");
    for (RuleStats ofOneClass : Reading.<List<RuleStats>>field(ripper, "m_RulesetStats")) {
      for (int at = 0; at < ofOneClass.getRulesetSize(); at++) {
        int rule = answers.size();
        for (JRip.Antd test : ((JRip.RipperRule) ripper.getRuleset().get(rule)).getAntds()) {
          if (test instanceof JRip.NumericAntd) {
            // Both of JRip's tests on a number pass the split point itself.
            Operator operator = test.getAttrValue() == 0 ? Operator.AT_MOST : Operator.AT_LEAST;
            addTest(test.getAttr().index(), operator, ((JRip.NumericAntd) test).getSplitPoint(), 0);
          } else {
            addTest(test.getAttr().index(), Operator.EQUAL, test.getAttrValue(), 0);
          }
        }
        double covered = ofOneClass.getSimpleStats(at)[0];
        answers.add(distributions.get(rule));
        counts.add(Arrays.stream(distributions.get(rule)).map(p -> p * covered).toArray());
      }
    }
  }

  /** Each of PART's rules is one path through a partial C4.5 tree. */
  private void readPart(Classifier part) throws Exception {
    for (Object node : Reading.<List<Object>>field(field(part, "m_root"), "theRules")) {
      while (!Reading.<Boolean>field(node, "m_isLeaf")) {
        int branch = field(node, "indeX");
        addBranch(field(node, "m_localModel"), branch);
        node = Reading.<Object[]>field(node, "m_sons")[branch];
      }
      Distribution leaf = Reading.<ClassifierSplitModel>field(node, "m_localModel").distribution();
      double[] answer = new double[header.numClasses()];
      double[] weights = new double[answer.length];
      Arrays.setAll(answer, leaf::prob);
      Arrays.setAll(weights, leaf::perClass);
      answers.add(answer);
      counts.add(weights);
    }
  }

  private void addBranch(ClassifierSplitModel split, int branch) {
    boolean binary = split instanceof BinC45Split;
    int attribute = Reading.attribute(split);
    double point = Reading.splitPoint(split);
    double share = split.distribution().perBag(branch) / split.distribution().total();
    if (!header.attribute(attribute).isNominal()) {
      addTest(attribute, branch == 0 ? Operator.AT_MOST : Operator.ABOVE, point, share);
    } else if (binary) {
      addTest(attribute, branch == 0 ? Operator.EQUAL : Operator.UNEQUAL, point, share);
    } else {
      addTest(attribute, Operator.EQUAL, branch, share);
    }
  }

  /** There is a rule for each value or range, and a last one for a missing value. */
  private void readOneR(Object rule) throws Exception {
    Attribute attribute = field(rule, "m_attr");
    int[] labels = field(rule, "m_classifications");
    double[] breaks = field(rule, "m_breakpoints");
    for (int at = 0; at < labels.length; at++) {
      if (attribute.isNominal()) {
        addTest(attribute.index(), Operator.EQUAL, at, 0);
      } else if (breaks.length == 0) {
        addTest(attribute.index(), Operator.KNOWN, 0, 0);
      } else {
        if (at > 0) {
          addTest(attribute.index(), Operator.AT_LEAST, breaks[at - 1], 0);
        }
        if (at < breaks.length) {
          addTest(attribute.index(), Operator.BELOW, breaks[at], 0);
        }
      }
      addCertainAnswer(labels[at]);
    }
    addCertainAnswer(Math.max(0, Reading.<Integer>field(rule, "m_missingValueClass")));
  }

  private void addCertainAnswer(int label) {
    double[] answer = new double[header.numClasses()];
    double[] unknown = new double[answer.length];
    answer[label] = 1;
    Arrays.fill(unknown, Double.NaN);
    answers.add(answer);
    counts.add(unknown);
  }

  /** Adds a test to the rule whose answer comes next. */
  private void addTest(int attribute, Operator operator, double value, double share) {
    int column = Reading.column(attribute, header);
    tests.add(new double[] {answers.size(), column, operator.ordinal(), value, share});
  }
}
