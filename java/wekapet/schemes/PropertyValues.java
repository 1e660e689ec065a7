package wekapet.schemes;

import java.io.File;
import java.lang.reflect.Array;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import weka.classifiers.CostMatrix;
import weka.core.Instances;
import weka.core.Range;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.Utils;

/** The values of schemes' properties as text, or as a list of texts for an array. */
final class PropertyValues {
  private PropertyValues() {}

  /** What a property of this type takes, or null if text cannot give it. */
  static String kind(Class<?> type) {
    if (type == boolean.class) {
      return "boolean";
    } else if (type == int.class || type == long.class) {
      return "integer";
    } else if (type == double.class || type == float.class) {
      return "number";
    } else if (type == SelectedTag.class || type.isEnum()) {
      return "choice";
    } else if (type.isArray()) {
      return kind(type.getComponentType()) == null ? null : "list";
    } else if (type == String.class
        || type == Object.class
        || type == File.class
        || type == Range.class
        || type == CostMatrix.class
        || type == SimpleDateFormat.class) {
      return "text";
    }
    boolean isJavasOwn = type.isPrimitive() || type.getName().startsWith("java");
    return isJavasOwn || type == Instances.class ? null : "scheme";
  }

  static boolean isScheme(Class<?> type) {
    return "scheme".equals(kind(type));
  }

  static Object write(Object value) {
    if (value == null) {
      return "";
    } else if (value.getClass().isArray()) {
      Object[] texts = new Object[Array.getLength(value)];
      Arrays.setAll(texts, at -> write(Array.get(value, at)));
      return texts;
    } else if (value instanceof SelectedTag) {
      return ((SelectedTag) value).getSelectedTag().getReadable();
    } else if (value instanceof Range) {
      return ((Range) value).getRanges();
    } else if (value instanceof CostMatrix) {
      return ((CostMatrix) value).toMatlab();
    } else if (value instanceof SimpleDateFormat) {
      return ((SimpleDateFormat) value).toPattern();
    }
    return isScheme(value.getClass()) ? Utils.toCommandLine(value) : value.toString();
  }

  /** As {@link #write}, but a scheme is only its class: its own properties are compared apart. */
  static Object comparable(Object value) {
    if (value instanceof Object[]) {
      return Arrays.stream((Object[]) value).map(PropertyValues::comparable).toArray();
    }
    return value != null && isScheme(value.getClass()) ? value.getClass() : write(value);
  }

  static Object[] choices(Object value) {
    if (value instanceof SelectedTag) {
      return Arrays.stream(((SelectedTag) value).getTags()).map(Tag::getReadable).toArray();
    }
    Object[] constants =
        value instanceof Enum ? ((Enum<?>) value).getDeclaringClass().getEnumConstants() : null;
    return constants == null ? new Object[0] : (Object[]) write(constants);
  }

  /** Python has checked that the value is of the property's kind, and among its choices. */
  static Object read(Object written, Class<?> type, Object current) throws Exception {
    if (type.isArray()) {
      Object[] texts = (Object[]) written;
      Object array = Array.newInstance(type.getComponentType(), texts.length);
      for (int at = 0; at < texts.length; at++) {
        Array.set(array, at, read(texts[at], type.getComponentType(), null));
      }
      return array;
    }
    String text = (String) written;
    if (type == boolean.class) {
      return Boolean.valueOf(text);
    } else if (type == int.class) {
      return Integer.valueOf(text);
    } else if (type == long.class) {
      return Long.valueOf(text);
    } else if (type == double.class) {
      return Double.valueOf(text);
    } else if (type == float.class) {
      return Float.valueOf(text);
    } else if (type == SelectedTag.class) {
      Tag[] tags = ((SelectedTag) current).getTags();
      return new SelectedTag(tags[Arrays.asList(choices(current)).indexOf(text)].getID(), tags);
    } else if (type.isEnum()) {
      return type.getEnumConstants()[Arrays.asList(choices(current)).indexOf(text)];
    } else if (type == File.class) {
      return new File(text);
    } else if (type == Range.class) {
      return new Range(text);
    } else if (type == CostMatrix.class) {
      return CostMatrix.parseMatlab(text);
    } else if (type == SimpleDateFormat.class) {
      return new SimpleDateFormat(text);
    }
    return isScheme(type) ? Schemes.makePart(text, type) : text;
  }
}
