package wekapet;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import weka.experiment.Experiment;
import weka.experiment.PropertyNode;
import wekapet.fast.Fields;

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

  /** The fields of Setup in wekapet/jvm/experiments.py. Nothing of the experiment is run. */
  public static Object[] read(byte[] bytes, Object[] trusted) throws Exception {
    List<Object> allowed = new ArrayList<>(Arrays.asList(trusted));
    allowed.addAll(Arrays.asList(PARTS));
    Experiment setup = (Experiment) Storage.read(bytes, 1, allowed.toArray())[0];
    List<String> commands = new ArrayList<>();
    String varied = "";
    if (setup.getUsePropertyIterator() && setup.getPropertyPath() != null) {
      PropertyNode[] path = setup.getPropertyPath();
      varied = path[path.length - 1].property.getName();
      Object values = setup.getPropertyArray();
      for (int i = 0; values != null && i < Array.getLength(values); i++) {
        commands.add(Utils.toCommandLine(Array.get(values, i)));
      }
    }
    List<String> files = new ArrayList<>();
    for (Object file : setup.getDatasets().toArray()) {
      files.add(file.toString());
    }
    Object producer = setup.getResultProducer();
    return new Object[] {
      producer.getClass().getName(),
      producer instanceof OptionHandler ? ((OptionHandler) producer).getOptions() : new String[0],
      varied,
      commands.toArray(),
      files.toArray(),
      setup.getRunLower(),
      setup.getRunUpper(),
      Fields.<Boolean>get(Fields.of(Experiment.class, "m_ClassFirst"), setup)
    };
  }

  /** Refuses a command line in which any word, at any depth of quoting, is a refused class. */
  public static void check(String command, Object[] trusted) throws Exception {
    checkWords(command, Schemes.names(""), trusted);
  }

  private static void checkWords(String command, Object[] known, Object[] trusted)
      throws Exception {
    String[] words;
    try {
      words = Utils.splitOptions(command);
    } catch (Exception unbalanced) {
      // Weka could not make a scheme of it either, but a part might still be taken as a name.
      words = command.split("[\\s\"]+");
    }
    for (String word : words) {
      if (word.equals(command)) {
        checkName(word, known, trusted);
      } else {
        checkWords(word, known, trusted);
      }
    }
  }

  private static void checkName(String word, Object[] known, Object[] trusted) throws Exception {
    if (classNamed(word) != null) {
      Storage.check(word, trusted);
    } else if (word.length() >= SHORTEST_NAME) {
      // Weka also takes the end of a scheme's name for the whole.
      for (Object name : known) {
        Class<?> type = ((String) name).endsWith(word) ? classNamed((String) name) : null;
        if (type != null
            && (Classifier.class.isAssignableFrom(type)
                || OptionHandler.class.isAssignableFrom(type))) {
          Storage.check((String) name, trusted);
        }
      }
    }
  }

  private static Class<?> classNamed(String name) {
    try {
      return WekaPackageClassLoaderManager.forName(name, false);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }
}
