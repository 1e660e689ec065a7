package wekapet.fast;

import java.lang.reflect.Field;
import weka.classifiers.trees.j48.ClassifierTree;
import wekapet.reflect.Reflection;

/** Reaches protected fields of Weka objects that cannot be subclassed. */
public final class Fields {
  public static final Field TREE_IS_EMPTY = of(ClassifierTree.class, "m_isEmpty");

  private Fields() {}

  public static Field of(Class<?> type, String name) {
    return Reflection.field(type, name);
  }

  public static <T> T get(Field field, Object owner) {
    return Reflection.get(owner, field);
  }
}
