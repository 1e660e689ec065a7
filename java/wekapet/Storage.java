package wekapet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import weka.core.WekaPackageClassLoaderManager;

/** Java serialisation, reading only the classes that models are made of. */
final class Storage {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "weka\\.(classifiers|filters|estimators|attributeSelection|clusterers|associations)\\..+"
              + "|weka\\.core\\.([\\w$]+|(matrix|neighboursearch|stemmers|stopwords|tokenizers"
              + "|expressionlanguage)\\..+)"
              + "|weka\\.experiment\\.Stats|wekapet\\.LaplaceIBk|no\\.uib\\.cipr\\.matrix\\.\\w+"
              + "|java\\.lang\\.(Object|String|StringBuffer|StringBuilder|Number|Boolean|Byte"
              + "|Character|Short|Integer|Long|Float|Double|Enum)"
              + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|BitSet|HashMap"
              + "|LinkedHashMap|TreeMap|Hashtable|HashSet|LinkedHashSet|TreeSet|Random|Date|Locale"
              + "|Calendar|GregorianCalendar|TimeZone|SimpleTimeZone|Currency|Map\\$Entry"
              + "|Properties|Arrays\\$ArrayList"
              + "|regex\\.Pattern|concurrent\\.atomic\\.Atomic(Integer|Long))"
              + "|java\\.text\\.\\w*Format\\w*|java\\.math\\.RoundingMode|java\\.io\\.File"
              + "|sun\\.util\\.calendar\\.ZoneInfo");

  // These deserialise further bytes or files unchecked, or run scripts.
  private static final Pattern REFUSED =
      Pattern.compile(
          ".*\\.(SerializedObject|SerializedClassifier|InputMappedClassifier|AddClassification"
              + "|AddCluster|(Groovy|Jython)\\w*)(\\$.*)?|weka\\.classifiers\\.scripting\\..+");

  private static final Pattern ARRAY_MARKS = Pattern.compile("^\\[+L?|;$");

  /** Its message is the name of a class that is not on the allow-list. */
  static final class Refused extends InvalidClassException {
    private static final long serialVersionUID = 1;

    Refused(String className) {
      super(className);
    }
  }

  private Storage() {}

  static byte[] write(Object... objects) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      for (Object object : objects) {
        stream.writeObject(object);
      }
    }
    return bytes.toByteArray();
  }

  /**
   * The first {@code count} objects; null for each that the stream does not have.
   *
   * <p>{@code alsoAllowed} holds the beginnings of further class names that the caller trusts.
   */
  static Object[] read(byte[] bytes, int count, Object[] alsoAllowed) throws Exception {
    return read(bytes, count, alsoAllowed, null);
  }

  /** The same, with the classes of another Weka if {@code otherWeka} is not null. */
  static Object[] read(byte[] bytes, int count, Object[] alsoAllowed, ClassLoader otherWeka)
      throws Exception {
    ByteArrayInputStream source = new ByteArrayInputStream(bytes);
    try (ObjectInputStream stream =
        new ObjectInputStream(source) {
          @Override
          protected ObjectStreamClass readClassDescriptor()
              throws IOException, ClassNotFoundException {
            ObjectStreamClass type = super.readClassDescriptor();
            return type.getName().equals("javax.swing.event.EventListenerList")
                ? ObjectStreamClass.lookup(Listeners.class)
                : type;
          }

          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            check(type.getName(), alsoAllowed);
            if (otherWeka != null) {
              return Class.forName(type.getName(), false, otherWeka);
            }
            // These two have kept their serial numbers since Weka 3.6, but not their fields.
            if (type.getName().equals("weka.core.FastVector") && type.getField("m_Objects") != null) {
              return wekapet.old.FastVector.class;
            }
            if (type.getName().equals("weka.core.Attribute") && type.getField("m_Values") != null) {
              return wekapet.old.Attribute.class;
            }
            return WekaPackageClassLoaderManager.forName(type.getName(), false);
          }

          @Override
          protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
            throw new Refused("java.lang.reflect.Proxy");
          }
        }) {
      Object[] objects = new Object[count];
      for (int i = 0; i < count && (i == 0 || source.available() > 0); i++) {
        objects[i] = stream.readObject();
      }
      return objects;
    }
  }

  /** Every object of a type that can be reached from the root. */
  static <T> List<T> find(Object root, Class<T> type) throws IOException {
    List<T> found = new ArrayList<>();
    OutputStream nowhere =
        new OutputStream() {
          @Override
          public void write(int value) {}

          @Override
          public void write(byte[] values, int offset, int length) {}
        };
    try (ObjectOutputStream walk =
        new ObjectOutputStream(nowhere) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            if (type.isInstance(object)) {
              found.add(type.cast(object));
            }
            return object instanceof weka.core.Instances ? null : object;
          }
        }) {
      walk.writeObject(root);
    }
    return found;
  }

  static void check(String className, Object[] alsoAllowed) throws InvalidClassException {
    String name = ARRAY_MARKS.matcher(className).replaceAll("");
    for (Object prefix : alsoAllowed) {
      if (name.startsWith((String) prefix)) {
        return;
      }
    }
    boolean primitiveArray = className.startsWith("[") && !className.endsWith(";");
    if (!primitiveArray && (!ALLOWED.matcher(name).matches() || REFUSED.matcher(name).matches())) {
      throw new Refused(name);
    }
  }
}
