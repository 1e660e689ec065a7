package wekapet.reflect;

import java.lang.reflect.Field;
import java.util.List;

/** Reaches classes and fields by name, so that the same code serves every version of Weka. */
public final class Reflection {
  private Reflection() {}

  /** Whether the object's class, or one of its superclasses, has this full name. */
  public static boolean isA(Object object, String className) {
    Class<?> type = object == null ? null : object.getClass();
    while (type != null && !type.getName().equals(className)) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  /** The value of a field, or null if the owner is null or has no such field. */
  public static Object get(Object owner, String fieldName) {
    Field field = owner == null ? null : field(owner.getClass(), fieldName);
    try {
      return field == null ? null : field.get(owner);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  public static void set(Object owner, String fieldName, Object value) {
    try {
      field(owner.getClass(), fieldName).set(owner, value);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** The elements of a list or an array; anything else, and a table, is its own one element. */
  public static Object[] elements(Object value) {
    if (value instanceof List && !isA(value, "weka.core.Instances")) {
      return ((List<?>) value).toArray();
    }
    return value instanceof Object[] ? (Object[]) value : new Object[] {value};
  }

  public static Field field(Class<?> lowest, String name) {
    for (Class<?> type = lowest; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }
}
