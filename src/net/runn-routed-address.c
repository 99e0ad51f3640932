#include "config.h"

#include "runn-routed-address.h"

/* The TLS backend takes a server's name only from a GNetworkAddress, hence the subclass. */
typedef struct
{
  GNetworkAddress parent_instance;
  GSocketConnectable *target;
} RunnRoutedAddress;

typedef GNetworkAddressClass RunnRoutedAddressClass;

static GSocketAddressEnumerator *
enumerate (GSocketConnectable *connectable)
{
  return g_socket_connectable_enumerate (((RunnRoutedAddress *) connectable)->target);
}

static void
connectable_iface_init (GSocketConnectableIface *iface)
{
  iface->enumerate = enumerate;
}

GType runn_routed_address_get_type (void);
G_DEFINE_FINAL_TYPE_WITH_CODE (RunnRoutedAddress,
                               runn_routed_address,
                               G_TYPE_NETWORK_ADDRESS,
                               G_IMPLEMENT_INTERFACE (G_TYPE_SOCKET_CONNECTABLE,
                                                      connectable_iface_init))

static void
runn_routed_address_finalize (GObject *object)
{
  g_object_unref (((RunnRoutedAddress *) object)->target);
  G_OBJECT_CLASS (runn_routed_address_parent_class)->finalize (object);
}

static void
runn_routed_address_class_init (RunnRoutedAddressClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_routed_address_finalize;
}

static void
runn_routed_address_init (RunnRoutedAddress *self)
{
}

GSocketConnectable *
runn_routed_address_new (const char *name, const char *host, int port)
{
  RunnRoutedAddress *self =
      g_object_new (runn_routed_address_get_type (), "hostname", name, "port", port, NULL);
  self->target = g_network_address_new (host, port);
  return G_SOCKET_CONNECTABLE (self);
}
