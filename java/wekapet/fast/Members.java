package wekapet.fast;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import weka.attributeSelection.ASEvaluation;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Stacking;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.Randomizable;
import weka.filters.Filter;
import wekapet.fast.preparing.Preparer;
import wekapet.reflect.Reflection;

/**
 * Lets the learners inside a wrapper, such as J48 in AdaBoostM1, take their fast paths. The wrapper
 * runs Weka's own code. While it is fitted, each of its members is replaced by a stand-in that has
 * the member's interfaces and sends buildClassifier to {@link FastPaths}. Its filter or
 * evaluator may be replaced likewise, by a {@link Preparer}.
 */
public final class Members {
  /** Weka must be able to find this class by name when it copies a member. */
  public static final Class<?> STAND_IN = StandIn.class;

  /**
   * While they are fitted, these reach their members only through interfaces and keep them in plain
   * fields and arrays. Only Stacking uses their class names.
   */
  private static final List<String> WRAPPERS =
      Arrays.asList(
          "weka.classifiers.meta.AdaBoostM1",
          "weka.classifiers.meta.AttributeSelectedClassifier",
          "weka.classifiers.meta.Bagging",
          "weka.classifiers.meta.CostSensitiveClassifier",
          "weka.classifiers.meta.CVParameterSelection",
          "weka.classifiers.meta.FilteredClassifier",
          "weka.classifiers.meta.MultiClassClassifier",
          "weka.classifiers.meta.RandomCommittee",
          "weka.classifiers.meta.RandomSubSpace",
          "weka.classifiers.meta.Stacking",
          "weka.classifiers.meta.Vote",
          "weka.classifiers.trees.RandomForest");

  private Members() {}

  static boolean isWrapper(Classifier classifier) {
    return WRAPPERS.contains(classifier.getClass().getName());
  }

  /** Fits a wrapper, and returns the names of the fast paths that its members took. */
  static String fit(Classifier wrapper, Instances data, boolean mayReplace) throws Exception {
    replace(wrapper, member -> mayGain(member) ? standIn(member, mayReplace) : member);
    Set<String> paths = new TreeSet<>();
    Map<Field, Preparer> preparers = replacePreparers(wrapper);
    try {
      if (wrapper instanceof Stacking) {
        NamingStacking.fit((Stacking) wrapper, data);
      } else {
        wrapper.buildClassifier(data);
      }
    } finally {
      restore(wrapper, paths);
      preparers.forEach(
          (field, preparer) -> {
            paths.add(preparer.path());
            Reflection.set(wrapper, field, preparer.toStock());
          });
    }
    paths.remove("");
    return String.join(", ", paths);
  }

  private static Map<Field, Preparer> replacePreparers(Classifier wrapper) {
    Map<Field, Preparer> preparers = new HashMap<>();
    for (Field field : Reflection.fields(wrapper.getClass())) {
      boolean prepares = field.getType() == Filter.class || field.getType() == ASEvaluation.class;
      Object stock = prepares ? Reflection.get(wrapper, field) : null;
      Preparer preparer = stock == null ? null : Preparer.of(stock);
      if (preparer != null) {
        Reflection.set(wrapper, field, preparer);
        preparers.put(field, preparer);
      }
    }
    return preparers;
  }

  /** The stock classifier that a stand-in is for, or the member itself if it is no stand-in. */
  static Classifier behind(Classifier member) {
    boolean isStandIn = Proxy.isProxyClass(member.getClass());
    return isStandIn ? ((StandIn) Proxy.getInvocationHandler(member)).stock : member;
  }

  private static boolean mayGain(Classifier member) {
    return isWrapper(member) || FastPaths.hasPathFor(member);
  }

  private static Classifier standIn(Classifier member, boolean mayReplace) {
    Set<Class<?>> interfaces = new LinkedHashSet<>();
    for (Class<?> type = member.getClass(); type != null; type = type.getSuperclass()) {
      interfaces.addAll(Arrays.asList(type.getInterfaces()));
    }
    return (Classifier)
        Proxy.newProxyInstance(
            Classifier.class.getClassLoader(),
            interfaces.toArray(new Class<?>[0]),
            new StandIn(member, mayReplace));
  }

  /** A stand-in stays only in front of a model that is not Weka's own, which is never saved. */
  private static void restore(Classifier wrapper, Set<String> paths) {
    replace(
        wrapper,
        member -> {
          if (!Proxy.isProxyClass(member.getClass())) {
            if (isWrapper(member)) {
              // RandomSubSpace puts each member in a wrapper of its own making.
              restore(member, paths);
            }
            return member;
          }
          StandIn standIn = (StandIn) Proxy.getInvocationHandler(member);
          paths.addAll(Arrays.asList(standIn.path.split(", ")));
          return standIn.fitted == standIn.stock ? standIn.stock : member;
        });
  }

  private static void replace(Classifier wrapper, UnaryOperator<Classifier> replacement) {
    for (Field field : Reflection.fields(wrapper.getClass())) {
      if (field.getType() == Classifier.class && Reflection.get(wrapper, field) != null) {
        Reflection.set(wrapper, field, replacement.apply(Reflection.get(wrapper, field)));
      } else if (field.getType() == Classifier[].class && Reflection.get(wrapper, field) != null) {
        Classifier[] members = Reflection.get(wrapper, field);
        Arrays.setAll(members, at -> members[at] == null ? null : replacement.apply(members[at]));
      }
    }
  }

  /** It is serialisable because that is how wrappers copy a member. */
  private static final class StandIn implements InvocationHandler, Serializable {
    private static final long serialVersionUID = 1;

    private final Classifier stock;
    private final boolean mayReplace;
    private Classifier fitted;
    private String path = "";

    StandIn(Classifier stock, boolean mayReplace) {
      this.stock = stock;
      this.mayReplace = mayReplace;
      fitted = stock;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (method.getName().equals("buildClassifier")) {
        FastPaths.Outcome outcome =
            FastPaths.fitMember(stock, (Instances) arguments[0], mayReplace);
        fitted = outcome.classifier;
        path = outcome.path;
        return null;
      }
      try {
        Classifier target = fitted == stock || isAboutSettings(method) ? stock : fitted;
        return method.invoke(target, arguments);
      } catch (InvocationTargetException failure) {
        throw failure.getCause();
      }
    }

    /** A wrapper can filter a batch and single rows differently, so it must choose as in Weka. */
    private static boolean isAboutSettings(Method method) {
      return method.getDeclaringClass() == OptionHandler.class
          || method.getDeclaringClass() == Randomizable.class
          || method.getName().equals("getCapabilities")
          || method.getName().equals("implementsMoreEfficientBatchPrediction");
    }
  }
}
