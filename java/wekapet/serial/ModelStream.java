package wekapet.serial;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.StreamCorruptedException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.swing.AbstractListModel;
import javax.swing.DefaultListModel;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageLibIsolatingClassLoader;

/** Deserialises what Weka saved, on any version of Java, under the allow-list. */
public final class ModelStream extends ObjectInputStream {
  // Java's collections ask for somewhat more room than their elements need.
  private static final int SPARE_ELEMENTS = 1 << 16;
  private static final Pattern FIELD_OWNER = Pattern.compile(" in instance of (\\S+)");

  private final AllowList allowList;
  private final ClassLoader otherWeka;
  private final Set<String> packageClasses = new LinkedHashSet<>();
  // This is remembered, since a class's own readObject might swallow it.
  private IOException refusal;
  private GainedFields gainedFields;

  /** The classes are those of {@code otherWeka}, unless that is null. */
  public ModelStream(ByteArrayInputStream source, AllowList allowList, ClassLoader otherWeka)
      throws IOException, ReflectiveOperationException {
    super(source);
    this.allowList = allowList;
    this.otherWeka = otherWeka;
    enableResolveObject(true);
    limitArraysTo(source.available());
  }

  /** Only for schemes that are not fitted, since a default says nothing of what was learnt. */
  public void fillGainedFields() {
    gainedFields = new GainedFields();
  }

  public Object readChecked() throws IOException, ClassNotFoundException {
    try {
      Object object = readObject();
      if (refusal == null) {
        return object;
      }
    } catch (IOException failure) {
      if (refusal == null) {
        throw failure;
      }
    } catch (ClassCastException fieldOfAnotherType) {
      Matcher owner = FIELD_OWNER.matcher(String.valueOf(fieldOfAnotherType.getMessage()));
      String name = owner.find() ? owner.group(1) : "one of its classes";
      refuse(new InvalidClassException(name, "a field has another type"));
    }
    throw refusal;
  }

  /** Swing's serial numbers change with the version of Java, though its lists' fields do not. */
  @Override
  protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
    ObjectStreamClass type = super.readClassDescriptor();
    switch (type.getName()) {
      case "javax.swing.event.EventListenerList":
        return ObjectStreamClass.lookup(Listeners.class);
      case "javax.swing.AbstractListModel":
        return ObjectStreamClass.lookup(AbstractListModel.class);
      case "javax.swing.DefaultListModel":
        return ObjectStreamClass.lookup(DefaultListModel.class);
      default:
        return type;
    }
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass type)
      throws IOException, ClassNotFoundException {
    String name = type.getName();
    if (!allowList.admitsClass(name)) {
      String[] before = packageClasses.toArray(new String[0]);
      throw refuse(new Storage.Refused(AllowList.elementName(name), "", before));
    }
    if (name.equals(Listeners.class.getName())) {
      return Listeners.class; // Another Weka's loader does not see this package.
    }
    if (otherWeka == null) {
      // These two have kept their serial numbers since Weka 3.6, but not their fields.
      if (name.equals("weka.core.FastVector") && type.getField("m_Objects") != null) {
        return wekapet.old.FastVector.class;
      }
      if (name.equals("weka.core.Attribute") && type.getField("m_Values") != null) {
        return wekapet.old.Attribute.class;
      }
    }
    Class<?> found = null;
    try {
      found = Class.forName(name, false, otherWeka == null ? loaderOf(name) : otherWeka);
      if (gainedFields != null && name.startsWith("weka.")) {
        gainedFields.note(found, type);
      }
      return found;
    } catch (ClassNotFoundException absent) {
      if (gainedFields != null && otherWeka == null && name.equals("weka.classifiers.trees.Id3")) {
        return wekapet.old.Id3.class;
      }
      throw absent;
    } finally {
      if (found == null || found.getClassLoader() instanceof WekaPackageLibIsolatingClassLoader) {
        packageClasses.add(name);
      }
    }
  }

  /** Only a package's own loader sees its libraries, whose classes follow one of the package's. */
  private ClassLoader loaderOf(String name) {
    WekaPackageClassLoaderManager loaders =
        WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager();
    for (String earlier : packageClasses) {
      ClassLoader loader = loaders.getLoaderForClass(earlier);
      if (loader instanceof WekaPackageLibIsolatingClassLoader
          && ((WekaPackageLibIsolatingClassLoader) loader)
              .hasThirdPartyClass(AllowList.elementName(name))) {
        return loader;
      }
    }
    return loaders.getLoaderForClass(name);
  }

  @Override
  protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
    throw refuse(new Storage.Refused("java.lang.reflect.Proxy", ""));
  }

  @Override
  protected Object resolveObject(Object object) throws IOException {
    try {
      if (object != null) {
        if (gainedFields != null) {
          gainedFields.fill(object);
        }
        allowList.checkObject(object);
        if (M5.isM5(object)) {
          M5.refuseFault(object);
        }
      }
      return object;
    } catch (IOException refused) {
      throw refuse(refused);
    }
  }

  private IOException refuse(IOException reason) {
    if (refusal == null) {
      refusal = reason;
    }
    return refusal;
  }

  /**
   * Java takes the memory for an array before it reads the elements, so one damaged length could
   * fill the heap. The filter that prevents this came with Java 9, and is reached by reflection.
   */
  private void limitArraysTo(int bytes) throws ReflectiveOperationException {
    if (System.getProperty("java.specification.version").startsWith("1.")) {
      return;
    }
    Class<?> filterType = Class.forName("java.io.ObjectInputFilter");
    if (getClass().getMethod("getObjectInputFilter").invoke(this) != null) {
      return; // The JVM has a filter of its owner's, which this one would replace.
    }
    Class<?> facts = Class.forName("java.io.ObjectInputFilter$FilterInfo");
    Method lengthOf = facts.getMethod("arrayLength");
    Method classOf = facts.getMethod("serialClass");
    Object pass = Class.forName("java.io.ObjectInputFilter$Status").getField("UNDECIDED").get(null);
    InvocationHandler check =
        (proxy, method, arguments) -> {
          if (!method.getName().equals("checkInput")) {
            return method.invoke(this, arguments);
          }
          int width = classOf.invoke(arguments[0]) == double[].class ? Double.BYTES : 1;
          if ((long) lengthOf.invoke(arguments[0]) - SPARE_ELEMENTS > bytes / width) {
            throw refuse(new StreamCorruptedException("an array is longer than the file"));
          }
          return pass;
        };
    Object filter = Proxy.newProxyInstance(null, new Class<?>[] {filterType}, check);
    getClass().getMethod("setObjectInputFilter", filterType).invoke(this, filter);
  }
}
