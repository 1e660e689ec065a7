package wekapet.fast;

import java.lang.reflect.Field;
import weka.classifiers.trees.j48.ClassifierTree;

/** Reaches protected fields of Weka objects that cannot be subclassed. */
public final class Fields {
  public static final Field TREE_IS_EMPTY = of(ClassifierTree.class, "m_isEmpty");

  private Fields() {}

  public static Field of(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException missing) {
      throw new IllegalStateException("this Weka has no " + type.getName() + "." + name, missing);
    }
  }

  @SuppressWarnings("unchecked")
  public static <T> T get(Field field, Object owner) {
    try {
      return (T) field.get(owner);
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }

  public static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }
}
