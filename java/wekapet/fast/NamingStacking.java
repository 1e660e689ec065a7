package wekapet.fast;

import weka.classifiers.Classifier;
import weka.classifiers.meta.Stacking;
import weka.core.Instances;
import wekapet.reflect.Reflection;

/**
 * Fits a Stacking whose members are stand-ins. Stacking names the columns of its second level after
 * its members' classes, and these must be the names of the real members.
 */
final class NamingStacking extends Stacking {
  private static final long serialVersionUID = 1;

  private NamingStacking() {}

  static void fit(Stacking stock, Instances data) throws Exception {
    // A refusal should name Weka's class, and not this one.
    stock.getCapabilities().testWithFail(data);
    Stacking naming = Reflection.copy(Stacking.class, stock, new NamingStacking());
    naming.buildClassifier(data);
    Reflection.copy(Stacking.class, naming, stock);
  }

  @Override
  protected Instances metaFormat(Instances instances) throws Exception {
    Classifier[] standIns = m_Classifiers;
    m_Classifiers = new Classifier[standIns.length];
    for (int at = 0; at < standIns.length; at++) {
      m_Classifiers[at] = Members.behind(standIns[at]);
    }
    try {
      return super.metaFormat(instances);
    } finally {
      m_Classifiers = standIns;
    }
  }
}
