package wekapet.old;

import java.io.InvalidClassException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.List;
import wekapet.tables.Headers;

/** Reads Weka 3.6's Attribute, which today's class would read without its values. */
public final class Attribute implements Serializable {
  private static final long serialVersionUID = -742180568732916383L;

  private String m_Name;
  private int m_Type;
  private List<?> m_Values;
  private SimpleDateFormat m_DateFormat;
  private int m_Index;
  private double m_Weight;

  private Object readResolve() throws ObjectStreamException {
    weka.core.Attribute attribute;
    if (m_Type == weka.core.Attribute.NUMERIC) {
      attribute = new weka.core.Attribute(m_Name, m_Index);
    } else if (m_Type == weka.core.Attribute.DATE) {
      attribute = new weka.core.Attribute(m_Name, m_DateFormat.toPattern(), m_Index);
      Headers.setDateFormat(attribute, m_DateFormat);
    } else if (m_Type == weka.core.Attribute.NOMINAL) {
      List<String> values = new ArrayList<>();
      m_Values.forEach(value -> values.add((String) value));
      attribute = new weka.core.Attribute(m_Name, values, m_Index);
    } else if (m_Type == weka.core.Attribute.STRING && m_Values.isEmpty()) {
      attribute = new weka.core.Attribute(m_Name, (List<String>) null, m_Index);
    } else {
      throw new InvalidClassException("weka.core.Attribute", "it holds text or tables");
    }
    attribute.setWeight(m_Weight);
    return attribute;
  }
}
