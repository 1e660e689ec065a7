package wekapet.experimenter;

import java.beans.PropertyDescriptor;
import java.io.ByteArrayInputStream;
import java.io.StreamCorruptedException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.swing.DefaultListModel;
import weka.classifiers.Classifier;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;
import wekapet.serial.AllowList;
import wekapet.serial.Listeners;
import wekapet.serial.ModelStream;
import wekapet.serial.Storage;
import wekapet.versions.OtherWeka;

/** The Experimenter's set-ups, under the allow-list of model files. */
public final class Setups {
  // What a set-up holds besides its classifiers.
  private static final String[] PARTS = {
    "weka.experiment.",
    "javax.swing.DefaultListModel",
    "javax.swing.AbstractListModel",
    Listeners.class.getName(),
    "java.util.Properties",
    "java.util.Collections$EmptyList"
  };

  // Anything shorter ends the names of many schemes, and Weka then refuses it as ambiguous.
  private static final int SHORTEST_NAME = 3;

  private Setups() {}

  /**
   * The fields of Setup in wekapet/jvm/experiments.py. Nothing of the experiment is run. The
   * bundled Weka reads it if {@code weka} is null.
   */
  public static Object[] read(byte[] bytes, Object[] trusted, OtherWeka weka) throws Exception {
    return weka == null
        ? describe(bytes, trusted, null)
        : weka.run(() -> describe(bytes, trusted, weka.loader));
  }

  private static Object[] describe(byte[] bytes, Object[] trusted, ClassLoader otherWeka)
      throws Exception {
    List<Object> allowed = new ArrayList<>(Arrays.asList(trusted));
    allowed.addAll(Arrays.asList(PARTS));
    Object setup;
    try (ModelStream stream =
        new ModelStream(
            new ByteArrayInputStream(bytes), new AllowList(allowed.toArray()), otherWeka)) {
      stream.fillGainedFields();
      setup = stream.readChecked();
    }
    if (!Reflection.isA(setup, "weka.experiment.Experiment")) {
      throw new StreamCorruptedException("it holds no experiment");
    }
    List<String> commands = new ArrayList<>();
    String varied = "";
    Object[] path = (Object[]) Reflection.get(setup, "m_PropertyPath");
    if ((boolean) Reflection.get(setup, "m_UsePropertyIterator") && path != null) {
      varied = ((PropertyDescriptor) Reflection.get(path[path.length - 1], "property")).getName();
      Object values = Reflection.get(setup, "m_PropertyArray");
      for (int i = 0; values != null && i < Array.getLength(values); i++) {
        Object scheme = Array.get(values, i);
        String command = scheme.getClass().getName() + " " + Utils.joinOptions(options(scheme));
        commands.add(withWekasNames(command.trim()));
      }
    }
    List<String> files = new ArrayList<>();
    for (Object file : ((DefaultListModel<?>) Reflection.get(setup, "m_Datasets")).toArray()) {
      files.add(file.toString());
    }
    Object producer = Reflection.get(setup, "m_ResultProducer");
    return new Object[] {
      producer.getClass().getName(),
      Arrays.stream(options(producer)).map(Setups::withWekasNames).toArray(),
      varied,
      commands.toArray(),
      files.toArray(),
      Reflection.get(setup, "m_RunLower"),
      Reflection.get(setup, "m_RunUpper"),
      Reflection.get(setup, "m_ClassFirst")
    };
  }

  private static String withWekasNames(String text) {
    return text.replace(wekapet.old.Id3.class.getName(), "weka.classifiers.trees.Id3");
  }

  private static String[] options(Object scheme) throws ReflectiveOperationException {
    boolean hasOptions = Reflection.hasMethod(scheme, "getOptions");
    return hasOptions ? (String[]) Reflection.call(scheme, "getOptions") : new String[0];
  }

  /**
   * Refuses a command line in which any word, at any depth of quoting, is a refused scheme.
   * {@code classesInJar} holds the classes of another Weka that it names.
   */
  public static void check(String command, Object[] classesInJar, Object[] trusted)
      throws Exception {
    AllowList allowList = new AllowList(trusted);
    checkWords(command, Schemes.names(""), allowList);
    for (Object name : classesInJar) {
      checkScheme((String) name, Collections.emptyList(), allowList);
    }
  }

  private static void checkWords(String command, Object[] known, AllowList allowList)
      throws Exception {
    List<String> words;
    try {
      words = Arrays.asList(Utils.splitOptions(command));
    } catch (Exception unbalanced) {
      // Weka could not make a scheme of it either, but a part might still be taken as a name.
      words = Arrays.asList(command.split("[\\s\"]+"));
    }
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      for (String name : classesMeantBy(word, known)) {
        checkScheme(name, optionsOf(words, at), allowList);
      }
      if (!word.equals(command)) {
        checkWords(word, known, allowList);
      }
    }
  }

  private static void checkScheme(String name, List<String> options, AllowList allowList)
      throws Storage.Refused {
    // NumericTransform takes its function from Math unless it is told otherwise.
    if (!allowList.admitsClass(name) && !name.equals("java.lang.Math")) {
      throw new Storage.Refused(name, "");
    }
    for (AllowList.FileLoader loader : AllowList.FileLoader.values()) {
      int flag = options.indexOf(loader.flag);
      if (name.equals(loader.className) && flag >= 0 && !allowList.trusts(name)) {
        throw new Storage.Refused(name, options.get(Math.min(flag + 1, options.size() - 1)));
      }
    }
  }

  /** A scheme's options follow it if it is the first word, and otherwise follow the next "--". */
  private static List<String> optionsOf(List<String> words, int scheme) {
    List<String> rest = words.subList(scheme + 1, words.size());
    if (scheme > 0) {
      rest = rest.subList(rest.indexOf("--") + 1, rest.contains("--") ? rest.size() : 0);
    }
    return rest.contains("--") ? rest.subList(0, rest.indexOf("--")) : rest;
  }

  private static List<String> classesMeantBy(String word, Object[] known) {
    List<String> names = new ArrayList<>();
    if (classNamed(word) != null) {
      names.add(word);
    } else if (word.length() >= SHORTEST_NAME) {
      // Weka also takes the end of a scheme's name for the whole.
      for (Object name : known) {
        Class<?> type = ((String) name).endsWith(word) ? classNamed((String) name) : null;
        if (type != null
            && (Classifier.class.isAssignableFrom(type)
                || OptionHandler.class.isAssignableFrom(type))) {
          names.add((String) name);
        }
      }
    }
    return names;
  }

  private static Class<?> classNamed(String name) {
    try {
      return WekaPackageClassLoaderManager.forName(name, false);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }
}
