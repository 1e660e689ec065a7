package wekapet.serial;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamConstants;
import java.util.Collection;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import wekapet.reflect.Reflection;

/** Decides which classes and objects a model file or a set-up may hold. */
public final class AllowList {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "weka\\.(classifiers|filters|estimators|attributeSelection|clusterers|associations)\\..+"
              + "|weka\\.core\\.([\\w$]+|(matrix|neighboursearch|stemmers|stopwords|tokenizers"
              + "|expressionlanguage|setupgenerator)\\..+)"
              + "|weka\\.experiment\\.Stats|wekapet\\.(LaplaceIBk|ID3|old\\.Id3)"
              + "|no\\.uib\\.cipr\\.matrix\\.\\w+|org\\.tartarus\\.snowball\\..+"
              + "|java\\.lang\\.(Object|String|StringBuffer|StringBuilder|Number|Boolean|Byte"
              + "|Character|Short|Integer|Long|Float|Double|Enum)"
              + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|BitSet|HashMap"
              + "|LinkedHashMap|TreeMap|Hashtable|HashSet|LinkedHashSet|TreeSet|Random|Date|Locale"
              + "|Calendar|GregorianCalendar|TimeZone|SimpleTimeZone|Currency|Map\\$Entry"
              + "|Properties|Arrays\\$ArrayList|AbstractMap\\$SimpleEntry"
              + "|regex\\.Pattern|concurrent\\.atomic\\.Atomic(Integer|Long))"
              + "|java\\.text\\.\\w*Format\\w*|java\\.math\\.RoundingMode|java\\.io\\.File"
              + "|sun\\.util\\.calendar\\.ZoneInfo");

  // These always load a further file unchecked, or run scripts.
  private static final Pattern REFUSED =
      Pattern.compile(
          ".*\\.(SerializedClassifier|(Groovy|Jython)\\w*)(\\$.*)?"
              + "|weka\\.classifiers\\.scripting\\..+");

  private static final Pattern ARRAY_MARKS = Pattern.compile("^\\[+L?|;$");
  private static final Pattern MODEL_FILE = Pattern.compile("(?i).*\\.(model|ser|bin|dat|gz)");

  /** The schemes that load a further file unchecked, but only if an option names one. */
  public enum FileLoader {
    MAPPING("weka.classifiers.misc.InputMappedClassifier", "-L", "m_modelPath"),
    VOTE("weka.classifiers.meta.Vote", "-P", "m_classifiersToLoad"),
    ADD_CLUSTER(
        "weka.filters.unsupervised.attribute.AddCluster",
        "-serialized",
        "m_SerializedClustererFile"),
    ADD_CLASSIFICATION(
        "weka.filters.supervised.attribute.AddClassification",
        "-serialized",
        "m_SerializedClassifierFile");

    public final String className;
    public final String flag;
    final String field;

    FileLoader(String className, String flag, String field) {
      this.className = className;
      this.flag = flag;
      this.field = field;
    }
  }

  private final Object[] trustedPrefixes;

  /** {@code trustedPrefixes} holds the beginnings of further class names that the caller trusts. */
  public AllowList(Object[] trustedPrefixes) {
    this.trustedPrefixes = trustedPrefixes;
  }

  /** The name of the class, or of an array's elements. */
  static String elementName(String className) {
    return ARRAY_MARKS.matcher(className).replaceAll("");
  }

  public boolean trusts(String className) {
    for (Object prefix : trustedPrefixes) {
      if (className.startsWith((String) prefix)) {
        return true;
      }
    }
    return false;
  }

  public boolean admitsClass(String className) {
    String name = elementName(className);
    boolean isPrimitiveArray = className.startsWith("[") && !className.endsWith(";");
    return isPrimitiveArray
        || trusts(name)
        || (ALLOWED.matcher(name).matches() && !REFUSED.matcher(name).matches());
  }

  /** Refuses an object of an admitted class that would go on to deserialise something unchecked. */
  void checkObject(Object object) throws IOException {
    String name = object.getClass().getName();
    if (Reflection.isA(object, "weka.core.SerializedObject") && !trusts(name)) {
      if (!holdsAString(object)) {
        throw new Storage.Refused(name, "");
      }
    }
    for (FileLoader loader : FileLoader.values()) {
      if (Reflection.isA(object, loader.className)) {
        String file = fileToLoad(object, loader);
        if (!file.isEmpty() && !trusts(name)) {
          throw new Storage.Refused(name, file);
        }
      }
    }
  }

  /** The file that a scheme would load, or "". A folder that stands for no file is renewed. */
  private static String fileToLoad(Object scheme, FileLoader loader) {
    Object named = Reflection.get(scheme, loader.field);
    if (named instanceof Collection) {
      // A Vote that has loaded its members keeps them, and does not read their files to predict.
      Collection<?> members = (Collection<?>) Reflection.get(scheme, "m_preBuiltClassifiers");
      Collection<?> files = (Collection<?>) named;
      boolean willLoad = !files.isEmpty() && (members == null || members.isEmpty());
      return willLoad ? files.toString() : "";
    }
    if (named instanceof File) {
      File file = (File) named;
      if (file.isFile() || MODEL_FILE.matcher(file.getName()).matches()) {
        return file.getPath();
      }
      // The filters name no file by naming the working folder, which here is another one.
      Reflection.set(scheme, loader.field, new File(System.getProperty("user.dir")));
      return "";
    }
    return named == null ? "" : named.toString();
  }

  /** Weka keeps each string of over 200 characters as a serialised object of its own. */
  private static boolean holdsAString(Object wrapper) throws IOException {
    byte[] stored = (byte[]) Reflection.get(wrapper, "m_storedObjectArray");
    if (stored == null || Boolean.TRUE.equals(Reflection.get(wrapper, "m_isJython"))) {
      return false;
    }
    InputStream bytes = new ByteArrayInputStream(stored);
    boolean isCompressed = Boolean.TRUE.equals(Reflection.get(wrapper, "m_isCompressed"));
    try (DataInputStream stream =
        new DataInputStream(isCompressed ? new GZIPInputStream(bytes) : bytes)) {
      stream.readInt(); // The stream's magic number and version.
      byte kind = stream.readByte();
      return kind == ObjectStreamConstants.TC_STRING || kind == ObjectStreamConstants.TC_LONGSTRING;
    }
  }
}
