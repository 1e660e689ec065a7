package wekapet.schemes;

import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weka.core.OptionMetadata;
import weka.gui.ProgrammaticProperty;
import wekapet.reflect.Reflection;

/**
 * A scheme's properties: the JavaBeans properties that Weka's own dialogs show.
 *
 * <p>Those of a scheme inside another have a path, as in "classifier__seed". The path to one in a
 * list has its position, as in "classifiers__0__seed". A setting is [path, value], and its value is
 * as {@link PropertyValues} writes it.
 */
public final class Properties {
  private static final String STEP = "__";

  private Properties() {}

  /** Weka's description of a scheme. */
  public static String summary(String command) throws Exception {
    return textFrom(Schemes.make(command), "globalInfo");
  }

  /** For each property: [path, kind, value, help, choices]. */
  public static Object[] list(String command, Object[] settings) throws Exception {
    Object scheme = Schemes.make(command);
    apply(scheme, settings);
    List<Object> rows = new ArrayList<>();
    for (Map.Entry<String, Property> entry : allOf(scheme).entrySet()) {
      Property property = entry.getValue();
      Object value = property.get();
      rows.add(
          new Object[] {
            entry.getKey(),
            PropertyValues.kind(property.type()),
            PropertyValues.write(value),
            property.help(),
            PropertyValues.choices(value)
          });
    }
    return rows.toArray();
  }

  /** The command line with the settings, and the paths of those that it does not keep. */
  public static Object[] set(String command, Object[] settings) throws Exception {
    Object scheme = Schemes.make(command);
    Map<String, Object> replaced = apply(scheme, settings);
    String changed = Schemes.commandLine(scheme);
    Map<String, Property> asSet = allOf(scheme);
    Map<String, Property> asReadBack = allOf(Schemes.make(changed));
    List<String> lost = new ArrayList<>();
    for (Map.Entry<String, Object> old : replaced.entrySet()) {
      String path = old.getKey();
      Object kept = asReadBack.containsKey(path) ? asReadBack.get(path).comparable() : null;
      if (Objects.deepEquals(kept, old.getValue())
          || !Objects.deepEquals(kept, asSet.get(path).comparable())) {
        lost.add(path);
      }
    }
    return new Object[] {changed, lost.toArray()};
  }

  /** Applies the settings in order. Returns the old value of each property that they change. */
  private static Map<String, Object> apply(Object scheme, Object[] settings) throws Exception {
    Map<String, Object> replaced = new LinkedHashMap<>();
    for (Object setting : settings) {
      String path = (String) ((Object[]) setting)[0];
      Property property = allOf(scheme).get(path);
      if (property == null) {
        throw new IllegalArgumentException("it has no property '" + path + "'");
      }
      Object value = PropertyValues.read(((Object[]) setting)[1], property.type(), property.get());
      if (!Objects.deepEquals(PropertyValues.comparable(value), property.comparable())) {
        replaced.put(path, property.comparable());
      }
      property.set(value);
    }
    return replaced;
  }

  private static Map<String, Property> allOf(Object scheme) throws Exception {
    Map<String, Property> found = new LinkedHashMap<>();
    collect(scheme, "", null, found);
    return found;
  }

  private static void collect(
      Object owner, String prefix, Property holder, Map<String, Property> found) throws Exception {
    for (PropertyDescriptor descriptor :
        Introspector.getBeanInfo(owner.getClass()).getPropertyDescriptors()) {
      Property property = new Property(owner, descriptor, holder);
      if (!property.isInDialogs()) {
        continue;
      }
      String path = prefix + descriptor.getName();
      found.put(path, property);
      Object value = property.get();
      if (PropertyValues.isScheme(property.type()) && value != null) {
        collect(value, path + STEP, property, found);
      } else if (value instanceof Object[]
          && PropertyValues.isScheme(property.type().getComponentType())) {
        for (int at = 0; at < Array.getLength(value); at++) {
          collect(Array.get(value, at), path + STEP + at + STEP, property, found);
        }
      }
    }
  }

  private static String textFrom(Object owner, String method) throws Exception {
    boolean isDocumented = Reflection.hasMethod(owner, method);
    return isDocumented ? Objects.toString(Reflection.call(owner, method), "") : "";
  }

  /** One property of one object. The holder is the property whose value that object is. */
  private static final class Property {
    private final Object owner;
    private final PropertyDescriptor descriptor;
    private final Property holder;

    Property(Object owner, PropertyDescriptor descriptor, Property holder) {
      this.owner = owner;
      this.descriptor = descriptor;
      this.holder = holder;
    }

    boolean isInDialogs() {
      return descriptor.getReadMethod() != null
          && descriptor.getWriteMethod() != null
          && !descriptor.isHidden()
          && !descriptor.isExpert()
          && !descriptor.getName().equals("options")
          && annotation(ProgrammaticProperty.class) == null
          && PropertyValues.kind(type()) != null;
    }

    Class<?> type() {
      return descriptor.getPropertyType();
    }

    Object get() throws Exception {
      return descriptor.getReadMethod().invoke(owner);
    }

    Object comparable() throws Exception {
      return PropertyValues.comparable(get());
    }

    /** A dialog sets a changed inner scheme on its owner again, and some setters rely on that. */
    void set(Object value) throws Exception {
      try {
        descriptor.getWriteMethod().invoke(owner, value);
      } catch (InvocationTargetException refused) {
        throw new IllegalArgumentException(
            descriptor.getName() + ": " + refused.getCause().getMessage(), refused);
      }
      if (holder != null) {
        holder.set(holder.get());
      }
    }

    String help() throws Exception {
      OptionMetadata metadata = annotation(OptionMetadata.class);
      String tip = textFrom(owner, descriptor.getName() + "TipText");
      return tip.isEmpty() && metadata != null ? metadata.description() : tip;
    }

    private <A extends Annotation> A annotation(Class<A> kind) {
      A onGetter = descriptor.getReadMethod().getAnnotation(kind);
      return onGetter != null ? onGetter : descriptor.getWriteMethod().getAnnotation(kind);
    }
  }
}
