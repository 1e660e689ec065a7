package weka.classifiers.trees;

import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.trees.j48.NBTreeClassifierTree;
import weka.classifiers.trees.j48.NBTreeModelSelection;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WeightedInstancesHandler;

/**
 * Kohavi's naive Bayes tree. weka.jar has its parts but not the classifier, which is in a package
 * that must be downloaded. The name, serial number and field are that package's, so that command
 * lines and .model files are interchangeable with it.
 */
public class NBTree extends AbstractClassifier
    implements WeightedInstancesHandler, Drawable, AdditionalMeasureProducer {
  private static final long serialVersionUID = -4716005707058256086L;

  protected static final int MIN_ROWS_TO_SPLIT = 30;

  protected NBTreeClassifierTree m_root;

  public NBTree() {}

  public NBTree(NBTreeClassifierTree root) {
    m_root = root;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = new J48().getCapabilities();
    capabilities.setOwner(this);
    return capabilities;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    // The selection is stored with the tree and makes no use of the rows.
    m_root =
        new NBTreeClassifierTree(
            new NBTreeModelSelection(MIN_ROWS_TO_SPLIT, new Instances(data, 0)));
    m_root.buildClassifier(data);
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return m_root.distributionForInstance(instance, false);
  }

  @Override
  public String toString() {
    return m_root == null ? "No classifier built" : "NBTree\n------------------\n" + m_root;
  }

  @Override
  public int graphType() {
    return Drawable.TREE;
  }

  /** The leaves are numbered as in the text, which gives each one's model. */
  @Override
  public String graph() throws Exception {
    return m_root.graph().replaceAll("(?m)^N(\\d+) \\[label=\"NB Model\"", "N$1 [label=\"NB $1\"");
  }

  @Override
  public Enumeration<String> enumerateMeasures() {
    return Collections.enumeration(
        Arrays.asList("measureTreeSize", "measureNumLeaves", "measureNumRules"));
  }

  @Override
  public double getMeasure(String name) {
    if (!Collections.list(enumerateMeasures()).contains(name)) {
      throw new IllegalArgumentException(name + " is not a measure of NBTree");
    }
    return countNodes(!name.equals("measureTreeSize"));
  }

  protected int countNodes(boolean onlyLeaves) {
    return onlyLeaves ? m_root.numLeaves() : m_root.numNodes();
  }

  public static void main(String[] arguments) {
    runClassifier(new NBTree(), arguments);
  }
}
