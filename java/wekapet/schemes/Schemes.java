package wekapet.schemes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import weka.associations.Associator;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeTransformer;
import weka.attributeSelection.SubsetEvaluator;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.UpdateableClassifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.lazy.IBk;
import weka.classifiers.rules.PART;
import weka.classifiers.trees.J48;
import weka.clusterers.Clusterer;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.CapabilitiesHandler;
import weka.core.ClassDiscovery;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.SerializedObject;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import weka.filters.Filter;
import wekapet.reflect.Reflection;

/** Makes classifiers, filters and Weka's other kinds of scheme from command lines. */
public final class Schemes {
  private static final int REMEMBERED = 256;
  private static final Map<String, Class<?>> KINDS = new LinkedHashMap<>();
  private static final Map<String, Class<?>> ROLES = new LinkedHashMap<>();

  static {
    KINDS.put("classifier", Classifier.class);
    KINDS.put("filter", Filter.class);
    KINDS.put("clusterer", Clusterer.class);
    KINDS.put("evaluator", ASEvaluation.class);
    KINDS.put("search", ASSearch.class);
    KINDS.put("associator", Associator.class);
    ROLES.put("updateable", UpdateableClassifier.class);
    ROLES.put("scores_subsets", SubsetEvaluator.class);
    ROLES.put("makes_columns", AttributeTransformer.class);
  }

  // Weka scans its class path for every nested scheme, so each command line is parsed once.
  private static final Map<String, Callable<Object>> TEMPLATES =
      new LinkedHashMap<String, Callable<Object>>(16, 0.75f, true) {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Callable<Object>> eldest) {
          return size() > REMEMBERED;
        }
      };

  private Schemes() {}

  /** The full command line, then the names of the things that the scheme is or can handle. */
  public static Object[] describe(String command) throws Exception {
    Object scheme = make(command);
    List<String> traits = kindsOf(scheme.getClass());
    if (scheme instanceof Classifier) {
      checkOptions((Classifier) make(command));
    }
    if (scheme.getClass().getName().startsWith("weka.filters.unsupervised.")) {
      traits.add("unsupervised");
    }
    if (scheme.getClass() == J48.class) {
      traits.add("j48");
    }
    for (Map.Entry<String, Class<?>> role : ROLES.entrySet()) {
      if (role.getValue().isInstance(scheme)) {
        traits.add(role.getKey());
      }
    }
    if (scheme instanceof CapabilitiesHandler) {
      Capabilities capabilities = ((CapabilitiesHandler) scheme).getCapabilities();
      for (Capability capability : Capability.values()) {
        if (capabilities.handles(capability)) {
          traits.add(capability.name().toLowerCase(Locale.ROOT));
        }
      }
    }
    return new Object[] {commandLine(scheme), traits.toArray()};
  }

  /** Weka's own, unless Weka cannot read that back: it leaves out an option's empty value. */
  static String commandLine(Object scheme) {
    String usual = Utils.toCommandLine(scheme);
    String[] words =
        scheme instanceof OptionHandler ? ((OptionHandler) scheme).getOptions() : new String[0];
    if (!Arrays.asList(words).contains("") || readsBack(usual)) {
      return usual;
    }
    return Arrays.stream(words)
        .map(word -> word.isEmpty() ? "\"\"" : Utils.joinOptions(new String[] {word}))
        .collect(Collectors.joining(" ", scheme.getClass().getName() + " ", ""));
  }

  private static boolean readsBack(String command) {
    try {
      return Utils.toCommandLine(make(command)).equals(command);
    } catch (Exception refused) {
      return false;
    }
  }

  public static Object[] split(String options) throws Exception {
    return Arrays.stream(Utils.splitOptions(options)).toArray();
  }

  public static String join(Object[] options) {
    return Utils.joinOptions(Arrays.copyOf(options, options.length, String[].class));
  }

  /** The classes on the class path and in packages whose names start with the prefix. */
  public static synchronized Object[] names(String prefix) {
    TreeSet<String> names = new TreeSet<>();
    ClassDiscovery.clearCache(); // This also builds the list of classes.
    for (String name : ClassDiscovery.find(prefix)) {
      if (name.startsWith(prefix) && !name.contains("$")) {
        names.add(name);
      }
    }
    return names.toArray();
  }

  /** Kernels, parts of trees and the like lie among the schemes, and some share their names. */
  public static boolean isScheme(String name) {
    try {
      return !kindsOf(load(name).getConstructor().getDeclaringClass()).isEmpty();
    } catch (ReflectiveOperationException | LinkageError cannotBeMade) {
      return false;
    }
  }

  public static Object make(String command) throws Exception {
    return template(command).call();
  }

  /** What a property holds, such as a kernel. The start of its class's name may be left off. */
  static synchronized Object makePart(String command, Class<?> type) throws Exception {
    String[] words = Utils.splitOptions(command);
    String name = words.length == 0 ? "" : words[0].replaceFirst("^\\.", "");
    List<Class<?>> matches = new ArrayList<>();
    // A full name needs no search, and may be outside Weka's own packages.
    for (Object full : name.matches("weka(pet)?\\..*") ? new Object[0] : names("weka.")) {
      if (((String) full).endsWith("." + name) && type.isAssignableFrom(load((String) full))) {
        matches.add(load((String) full));
      }
    }
    if (matches.size() > 1) {
      String choices = matches.stream().map(Class::getName).collect(Collectors.joining(" or "));
      throw new IllegalArgumentException("'" + name + "' could be " + choices);
    }
    Class<?> found = matches.isEmpty() ? load(name) : matches.get(0);
    if (!type.isAssignableFrom(found)) {
      throw new IllegalArgumentException(name + " is no " + type.getSimpleName());
    }
    return withOptions(found, words);
  }

  // Weka's class discovery keeps static state without locks.
  private static synchronized Callable<Object> template(String command) throws Exception {
    Callable<Object> template = TEMPLATES.get(command);
    if (template == null) {
      template = copierOf(parse(command));
      TEMPLATES.put(command, template);
    }
    return template;
  }

  /** Deserialising can cost more than a small fold. Two unfitted schemes hold only plain values. */
  private static Callable<Object> copierOf(Object scheme) throws Exception {
    if (scheme.getClass() == J48.class) {
      return () -> Reflection.copy(J48.class, (J48) scheme, new J48());
    }
    if (scheme.getClass() == NaiveBayes.class) {
      return () -> Reflection.copy(NaiveBayes.class, (NaiveBayes) scheme, new NaiveBayes());
    }
    return new SerializedObject(scheme)::getObject;
  }

  private static Object parse(String command) throws Exception {
    String[] words = Utils.splitOptions(command);
    Class<?> type = load(words[0]);
    if (kindsOf(type).isEmpty()) {
      throw new ClassNotFoundException(words[0]);
    }
    return withOptions(type, words);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return WekaPackageClassLoaderManager.forName(name, false);
  }

  private static List<String> kindsOf(Class<?> type) {
    List<String> kinds = new ArrayList<>(KINDS.keySet());
    kinds.removeIf(kind -> !KINDS.get(kind).isAssignableFrom(type));
    return kinds;
  }

  /** The words are a whole command line, so the first is the class's name. */
  private static Object withOptions(Class<?> type, String[] words) throws Exception {
    Object scheme = type.getConstructor().newInstance();
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    if (scheme instanceof OptionHandler) {
      WholeNames names = new WholeNames();
      try {
        ((OptionHandler) scheme).setOptions(options);
      } finally {
        names.close();
      }
    }
    Utils.checkForRemainingOptions(options);
    return scheme;
  }

  /** Finds the bad options that Weka would notice only once it has data. */
  private static void checkOptions(Classifier classifier) throws Exception {
    if (classifier instanceof SingleClassifierEnhancer) {
      checkOptions(((SingleClassifierEnhancer) classifier).getClassifier());
    } else if (classifier instanceof IBk && ((IBk) classifier).getKNN() < 1) {
      throw new IllegalArgumentException("The number of neighbours (-K) must be at least 1.");
    } else if (classifier instanceof J48 || classifier instanceof PART) {
      int folds =
          classifier instanceof J48
              ? ((J48) classifier).getNumFolds()
              : ((PART) classifier).getNumFolds();
      ArrayList<Attribute> attributes = new ArrayList<>();
      attributes.add(new Attribute("class", Arrays.asList("a", "b")));
      Instances rows = new Instances("trial", attributes, 0);
      rows.setClassIndex(0);
      int count = Math.max(2, Math.min(folds, 100_000));
      for (int i = 0; i < count; i++) {
        rows.add(new DenseInstance(1, new double[] {i % 2}));
      }
      classifier.buildClassifier(rows);
    }
  }
}
