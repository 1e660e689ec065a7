package wekapet.tables;

import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import wekapet.reflect.Reflection;

/** Reads the columns of a table of any version of Weka. */
public final class Headers {
  /** By Attribute.type(). */
  static final String[] KINDS = {"numeric", "nominal", "text", "date", "text"};

  private Headers() {}

  /** The columns of a table, or none for null. */
  public static Object[] attributesOf(Object table) {
    return table == null ? new Object[0] : listOf(Reflection.get(table, "m_Attributes")).toArray();
  }

  /** A view of one of Weka's lists. Until 3.7 these were FastVectors, which were no Lists. */
  @SuppressWarnings("unchecked")
  public static List<Object> listOf(Object vector) {
    if (vector instanceof List) {
      return (List<Object>) vector;
    }
    Object[] elements = Reflection.get(vector, "m_Objects");
    return Arrays.asList(elements).subList(0, Reflection.get(vector, "m_Size"));
  }

  public static String nameOf(Object attribute) {
    return Reflection.get(attribute, "m_Name");
  }

  public static int typeOf(Object attribute) {
    return Reflection.get(attribute, "m_Type");
  }

  /** The object that holds a column's values and date format, which Weka 3.7 moved out of it. */
  public static Object detailsOf(Object attribute) {
    Object details = Reflection.get(attribute, "m_AttributeInfo");
    return details == null ? attribute : details;
  }

  /** A column as {@link Tables#describe} gives it, but without the values of free text. */
  public static Object[] describe(Object attribute) throws ReflectiveOperationException {
    int type = typeOf(attribute);
    int count = type == Attribute.NOMINAL ? (int) Reflection.call(attribute, "numValues") : 0;
    Object[] labels = new Object[count];
    for (int at = 0; at < count; at++) {
      labels[at] = Reflection.call(attribute, "value", at);
    }
    double[] weight = {(double) Reflection.call(attribute, "weight")};
    return new Object[] {nameOf(attribute), KINDS[type], labels, weight, describeDates(attribute)};
  }

  /** Null if the column holds no dates. It has the time zone of the machine that made it. */
  public static SimpleDateFormat dateFormat(Object attribute) {
    return Reflection.get(detailsOf(attribute), "m_DateFormat");
  }

  /** Gives a date column this pattern and time zone. */
  public static void setDateFormat(Object attribute, SimpleDateFormat format) {
    dateFormat(attribute).applyPattern(format.toPattern());
    dateFormat(attribute).setTimeZone(format.getTimeZone());
  }

  /** [pattern, time zone], or nothing if the column holds no dates. */
  static Object[] describeDates(Object attribute) {
    SimpleDateFormat format = dateFormat(attribute);
    if (format == null) {
      return new Object[0];
    }
    ZoneId zone = format.getTimeZone().toZoneId().normalized();
    return new Object[] {format.toPattern(), zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()};
  }
}
