package wekapet.tables;

import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import wekapet.reflect.Reflection;

/** The format of a date column, on any version of Weka. It has the time zone of its machine. */
public final class DateFormats {
  private DateFormats() {}

  /** Null if the column holds no dates. */
  public static SimpleDateFormat of(Object attribute) {
    Object info = Reflection.get(attribute, "m_AttributeInfo");
    return (SimpleDateFormat) Reflection.get(info == null ? attribute : info, "m_DateFormat");
  }

  /** Gives a date column this pattern and time zone. */
  public static void set(Object attribute, SimpleDateFormat format) {
    of(attribute).applyPattern(format.toPattern());
    of(attribute).setTimeZone(format.getTimeZone());
  }

  /** [pattern, time zone], or nothing if the column holds no dates. */
  public static Object[] describe(Object attribute) {
    SimpleDateFormat format = of(attribute);
    if (format == null) {
      return new Object[0];
    }
    ZoneId zone = format.getTimeZone().toZoneId().normalized();
    return new Object[] {format.toPattern(), zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()};
  }
}
