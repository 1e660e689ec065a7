package wekapet.fast;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;

/** Reaches protected fields of Weka objects that cannot be subclassed. */
public final class Fields {
  public static final Field TREE_IS_EMPTY = of(ClassifierTree.class, "m_isEmpty");

  public static final Field SPLIT_BRANCHES = of(ClassifierSplitModel.class, "m_numSubsets");

  private static final Field TREE_MODEL = of(ClassifierTree.class, "m_localModel");
  private static final Field TREE_CHILDREN = of(ClassifierTree.class, "m_sons");
  private static final Field TREE_IS_LEAF = of(ClassifierTree.class, "m_isLeaf");
  private static final Map<Class<?>, List<Field>> INSTANCE_FIELDS = new ConcurrentHashMap<>();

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

  public static Constructor<?> constructor(Class<?> type, Class<?>... parameters) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException missing) {
      throw new IllegalStateException("this Weka cannot make a " + type.getName(), missing);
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

  public static void call(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Method method = type.getDeclaredMethod(name);
    method.setAccessible(true);
    method.invoke(owner);
  }

  /** A shallow copy of the fields that a type declares or inherits. Returns the target. */
  public static <T> T copy(Class<T> type, T source, T target) {
    for (Field field : all(type)) {
      set(field, target, get(field, source));
    }
    return target;
  }

  /** The fields that an object of this type has. */
  static List<Field> all(Class<?> type) {
    return INSTANCE_FIELDS.computeIfAbsent(type, Fields::instanceFields);
  }

  private static List<Field> instanceFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> level = type; level != Object.class; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          fields.add(field);
        }
      }
    }
    return fields;
  }

  public static void makeLeaf(ClassifierTree node, ClassifierSplitModel model, boolean isEmpty) {
    set(TREE_MODEL, node, model);
    set(TREE_IS_LEAF, node, true);
    set(TREE_IS_EMPTY, node, isEmpty);
  }

  public static void makeInner(
      ClassifierTree node, ClassifierSplitModel test, ClassifierTree[] children) {
    set(TREE_MODEL, node, test);
    set(TREE_CHILDREN, node, children);
  }
}
