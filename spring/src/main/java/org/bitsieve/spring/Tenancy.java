package org.bitsieve.spring;

import jakarta.persistence.EntityManagerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/** Tells whether Hibernate gives each tenant a schema or a database of its own. */
final class Tenancy {
  private static final String PROVIDER =
      "org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider";

  private Tenancy() {}

  static boolean isUsed(BeanFactory beans) {
    return ClassUtils.isPresent(PROVIDER, null)
        && (beans.getBeanProvider(ClassUtils.resolveClassName(PROVIDER, null)).stream()
                .findAny()
                .isPresent()
            || Jpa.namesAProvider(beans));
  }

  /** It is loaded only where JPA is. */
  private static final class Jpa {
    static boolean namesAProvider(BeanFactory beans) {
      return beans.getBeanProvider(EntityManagerFactory.class).stream()
          .flatMap(factory -> factory.getProperties().keySet().stream())
          .anyMatch(key -> key.startsWith("hibernate.multi_tenant"));
    }
  }
}
